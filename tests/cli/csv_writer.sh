#!/bin/sh
# The tidy tables.
. "$(dirname "$0")/harness.sh"

write_small_trace() {
    cat >t.tdl <<'END'
tdl 1; source text { } clock nanoseconds; state s "Calls" { activity: "running" };
counter ops "Ops"; gauge power "Power" { unit: "W" }; event mark "Mark"; event file "File"; link l "Wire";
record r { _: text; }
on r {
    let start = 1700000000000000000;
    let a = thread("a", process("p"));
    let b = thread("b", process("q"));
    a.parent.number = 0;
    b.parent.number = 1;
    interval s = "main" in a from start to start + 2000000001;
    interval s = "read" in a from start + 5 to start + 9 with file = "=x,y";
    point mark = -3 in b at start + 7;
    sample in b at start + 8 with ops = 12, power = 1.25;
    message l from a at start + 1 physical start + 2 to b arrival start + 3 physical_arrival start + 4 size 64 tag 7;
    send l from b to a at start + 6 size 8;
}
END
    echo line >t.log
}

# expect_table ROWS LINE...
expect_table() {
    travert convert -q t.log --rows "$1" -o table.csv
    shift
    printf '%s\n' "$@" >expected
    expect_same table.csv expected
}

# The count and the times of each state in each container, without the names of the containers.
totals() {
    travert stats -q --csv --per-container "$1" | python3 -c '
import csv, sys
print(*sorted((r["name"], r["count"], r["inclusive_ns"], r["exclusive_ns"])
              for r in csv.DictReader(sys.stdin) if r["kind"] == "state"), sep="\n")'
}

reads_back() {
    for trace; do
        echo "$trace"
        travert convert -q "$trace" -o table.csv
        expect_status 0 travert check --strict table.csv
        totals "$trace" >before
        totals table.csv >after
        expect_contains before "("
        expect_same after before
    done
}

test_the_four_tables() {
    write_small_trace
    expect_table states name,resource,start,end,duration,channel,depth,activity,rank,resumed \
        main,a,0.000000000,2.000000001,2.000000001,Calls,0,running,0,0 \
        read,a,0.000000005,0.000000009,0.000000004,Calls,1,running,0,0
    expect_table messages \
        channel,name,sender,receiver,sender_rank,receiver_rank,send_called,sent,receive_called,received,size,tag,communicator \
        Wire,,a,b,0,1,0.000000001,0.000000002,0.000000003,0.000000004,64,7, Wire,,b,a,1,0,0.000000006,0.000000006,,,8,0,
    expect_table events time,resource,rank,channel,name,value,state \
        "0.000000005,a,0,File,\"'=x,y\",,read" 0.000000007,b,1,Mark,,-3,
    expect_table samples time,resource,rank,channel,kind,value,unit \
        0.000000008,b,1,Ops,counter,12, 0.000000008,b,1,Power,gauge,1.25,W
    expect_error 0 "2 readings are in another table" travert convert -v t.log --to csv
    expect_error 2 "--rows needs CSV" travert convert t.log --rows events -o t.prv
    expect_error 2 "is not states" travert convert t.log --rows threads -o t.csv
}

test_awkward_names_are_guarded_and_read_back() {
    need_feature pcre2
    need_program python3
    cat >t.tdl <<'END'
tdl 1; source text { } clock nanoseconds;
record r { _: text; }
on r {
    var now = 0;
    for word in ["=1+1", "+a", "-b", "@c", " =d", "\t=e", "'=1+1", "'", "-5", "a,\"b\";=c", "two\nlines", "cr\r\nlf",
                 " blank ", "NA", "null", "", "total", "1 2", "é", "x #2", "x"] {
        for twin in 0 .. 2 {
            let who = new container { name: word, role: "thread" };
            for layer in 0 .. 2 {
                let stack = new channel { kind: "state", name: word };
                now += 10;
                interval stack = word in who from now to now + 100 + twin;
                interval stack = "inner" in who from now to now + 100 + twin;
            }
        }
    }
}
END
    echo line >t.log
    reads_back t.log
    python3 - <<'END'
import csv
rows = list(csv.reader(open("table.csv", newline="", encoding="utf-8"), strict=True))
assert len(rows) == 1 + 21 * 8 and {len(row) for row in rows} == {10}
assert not [cell for row in rows for cell in row if cell.lstrip()[:1] in tuple("=+-@") and cell != "-5"]
assert {"'=1+1", "''=1+1", 'a,"b";=c', "two\nlines", " blank "} < {row[0] for row in rows}
assert len({row[1] for row in rows[1:]}) == 42 and len({row[5] for row in rows[1:]}) == 84
END
    travert convert table.csv -o again.csv
    expect_equal "$(cut -d, -f1 again.csv | sort -u)" "$(cut -d, -f1 table.csv | sort -u)"
}

test_own_traces_read_back() {
    need_feature pcre2
    need_program python3
    make_prv run 4 200 >totals
    travert cut -q run.prv --begin 20% --end 70% -o cut.tvs
    reads_back run.prv cut.tvs "$DATA/paje/smpi-flat.trace"
}

test_memory_changes_nothing() {
    need_feature pcre2
    { echo 'name,resource,start,end,duration,channel,depth,activity,rank,resumed' && echo main,t,0,30000,,s,,,, &&
        seq 20000 | sed 's/.*/f,t,&,&.5,,s,,,,/'; } >run.csv
    travert convert run.csv -o large.csv
    travert convert run.csv -o small.csv --memory 1M --threads 1
    expect_same small.csv large.csv
    expect_equal "$(sed -n 2p small.csv)" main,t,0.000000000,30000.000000000,30000.000000000,s,0,,,0
}

test_real_traces_read_back() {
    need_program python3
    need_shared
    reads_back "$SHARED/paraver/data/extrae-mpi-cgpop-cut/"*.prv "$SHARED/paje/data/starpu-cuda.trace"
    need_feature otf2
    reads_back "$SHARED/otf2/data/scorep1-openmp-tasks" "$SHARED/otf2/data/scorep9-hip-power"
}

run_tests "$@"
