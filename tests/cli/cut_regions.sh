#!/bin/sh
# Cuts by a region's exits and by tasks, and the cut that info suggests.
. "$(dirname "$0")/harness.sh"

# text LINE...: a trace in the text form, with | for tabs.
text() {
    printf '%s\n' '# travert text 2' "$@" '#end' | tr '|' '\t'
}

# states TRACE: each RESOURCE:NAME:START-END, in nanoseconds, on one line.
states() {
    travert convert -q "$1" --to csv |
        awk -F, 'NR > 1 { printf "%s:%s:%.0f-%.0f\n", $2, $1, $3 * 1e9, $4 * 1e9 }' | sort | xargs
}

# totals TRACE...: the summed time of each state, and the sum of each counter.
totals() {
    for trace; do travert stats -q --csv "$trace"; done | awk -F, '
        $1 == "state" { sum[$1 $2 $3] += $(7 + NF - columns) } $1 == "counter" { sum[$1 $2] += $(10 + NF - columns) }
        $1 == "kind" { columns = NF }
        END { for (key in sum) if (sum[key]) printf "%s %.0f\n", key, sum[key] }' | sort
}

# loop LABEL: two threads do 30 steps of 1 ms with ten kernels each. Steps 1, 15 and 16 take five times as long.
loop() {
    LABEL=$1 awk 'BEGIN {
        print "name,resource,start,end,duration,channel,depth,activity,rank,resumed"
        label = ENVIRON["LABEL"]
        gsub(/"/, "\"\"", label)
        for (rank = 0; rank < 2; rank++) {
            now = rank
            for (step = 1; step <= 30; step++) {
                span = step == 1 || step == 15 || step == 16 ? 5000 : 1000
                printf "\"%s\",t%d,%dus,%dus,,s,,running,%d,\n", label, rank, now, now + span, rank
                for (k = 0; k < 10; k++)
                    printf "kernel,t%d,%dus,%dus,,s,,running,%d,\n", rank, now + k * 100, now + k * 100 + 90, rank
                now += span
            }
        }
    }'
}

suggested_cut() {
    travert info "$@" | sed -n 's/^  \(travert cut .*\)/\1/p'
}

test_each_thread_is_cut_at_its_own_exits() {
    text '0|a|00|push|s|main' '0|a|01|push|s|f' '10|a|00|pop|s|f' '10|a|01|push|s|g' '10|a|02|pop|s|g' \
        '10|a|03|push|s|f' '30|a|00|pop|s|f' '30|a|01|push|s|g' '40|a|00|pop|s|g' '50|a|00|pop|s|main' \
        '0|b|00|set|s|f' '15|b|00|set|s|g' '20|b|00|set|s|f' '25|b|00|set|s|g' '50|b|00|reset|s|-' \
        '0|c|00|interval|s|f|12' '12|c|00|interval|s|f|28' '28|c|00|interval|s|g|50' >run.txt
    travert cut run.txt --after f --until 'f#2' -o cut.tvs
    expect_equal "$(states cut.tvs)" "a:f:0-20 a:g:0-0 a:main:0-20 b:f:10-15 b:g:5-10 c:f:2-18"
    travert cut --until f <run.txt | cat >first.tvs
    expect_equal "$(states first.tvs)" "a:f:0-10 a:main:0-10 b:f:0-15 c:f:0-12"
    travert convert run.txt | travert cut --after 'f#2' --end 45ns --keep-origin | cat >last.tvs
    expect_equal "$(states last.tvs)" "a:g:30-40 a:main:30-45 b:g:25-45 c:g:28-45"
}

test_others_follow_their_process_and_no_time_is_made_up() {
    cat >t.tdl <<'END'
tdl 1; source text { } clock nanoseconds; state s { activity: "running", outside: "running" };
counter ops; gauge power; link l;
record r { _: text; }
on r {
    for rank in 0 .. 2 {
        let main = thread("main" + rank, process(rank));
        for i in 1 .. 5 { interval s = "sync" in main from i * 100 - 10 to i * 100 + rank * 20; }
        let worker = thread("worker" + rank, process(rank));
        interval s = "work" in worker from 0 to 500;
        sample in worker at 0 with ops = 0;
        sample in worker at 500 with ops = 5000;
    }
    sample in resource("meter") at 0 with power = 7;
    let a = thread("main0", process(0));
    let b = thread("main1", process(1));
    message l from a at 105 to b arrival 110;
    message l from a at 105 to b arrival 130;
    message l from a at 190 to b arrival 220;
    message l from b at 210 to a arrival 215;
}
END
    echo line >t.log
    expect_error 0 "2 messages cross" travert cut t.log --after sync --until 'sync#2' -o cut.tvs
    expect_equal "$(states cut.tvs)" "main0:sync:90-100 main1:sync:90-120 worker0:work:0-100 worker1:work:20-120"
    travert convert cut.tvs -o cut.prv
    expect_equal "$(awk -F: '$1 == 1 && $8 == 1 { sum += $7 - $6 } END { print sum }' cut.prv)" 400
    expect_equal "$(awk -F: '$1 == 3 { print $6, $13 }' cut.prv | xargs)" "5 30 90 120"
    travert convert cut.tvs --to csv --rows samples | grep -v ,0,$ | cut -d, -f1,2,6 >readings
    expect_equal "$(sed 1d readings | xargs)" "0.000000020,meter,7 0.000000100,worker0,1000 0.000000120,worker1,1000"
}

adjacent_cuts_add_up() {
    echo "$@"
    travert cut -q "$1" --until "$2#2" -o 1.tvs
    travert cut -q "$1" --after "$2#2" --until "$2#4" -o 2.tvs --memory 1M
    travert cut -q "$1" --after "$2#4" -o 3.tvs
    totals "$1" >whole
    totals 1.tvs 2.tvs 3.tvs >parts
    expect_contains whole state
    expect_same parts whole
    travert merge 3.tvs 1.tvs 2.tvs -o merged.tvs
    totals merged.tvs >parts
    expect_same parts whole
}

test_adjacent_cuts_add_up() {
    need_feature pcre2
    # One thread has too few exits, and those late.
    awk 'BEGIN { print "name,resource,start,end"; for (i = 0; i < 8; i++) print "f," (i < 5 ? "a," : "b,") i "," i + 1 }' >run.csv
    adjacent_cuts_add_up run.csv f
    adjacent_cuts_add_up "$DATA/paje/smpi-flat.trace" MPI_Allreduce
    need_shared
    adjacent_cuts_add_up "$SHARED/paraver/data/extrae-2apps-uncore-cut/"*.prv MPI_Allreduce
    need_feature otf2
    adjacent_cuts_add_up "$SHARED/otf2/data/scorep4-mpi-cuda" MPI_Allreduce
}

# replays TOOL TRACE REGION FIRST LAST
replays() {
    echo "$@"
    travert cut -q "$2" --after "$3#$4" --until "$3#$5" -o cut.prv
    "$1" cut.prv >verdict || fail "$(cat verdict)"
}

replay_converted_traces() {
    replays "$1" "$DATA/paje/smpi-flat.trace" MPI_Allreduce 3 5
    expect_equal "$(grep -c '^3:' cut.prv)" 32
    travert convert "$DATA/paje/smpi-flat.trace" -o converted.prv
    replays "$1" converted.prv MPI_Allreduce 3 5
    need_shared
    replays "$1" "$SHARED/paje/data/eztrace-collectives.trace" MPI_Barrier 6 8
    need_feature otf2
    replays "$1" "$SHARED/otf2/data/scorep7-mpi-openmp" MPI_Allreduce 4 6
    travert convert "$SHARED/otf2/data/scorep7-mpi-openmp" -o converted.prv
    replays "$1" converted.prv MPI_Allreduce 4 6
    replays "$1" "$SHARED/otf2/data/scorep4-mpi-cuda" MPI_Allreduce 54 60
}

test_cuts_between_collectives_keep_the_rules_of_dimemas() {
    need_program python3
    replay_converted_traces replay_rules.py
}

test_dimemas_replays_cuts_between_collectives() {
    need_program python3 prv2dim Dimemas
    replay_converted_traces dimemas_check.py
    replays dimemas_check.py "$SHARED/paraver/data/extrae-mpi-epoch-gz/epoch_2proc.prv.gz" MPI_Allreduce 3 9
}

test_tasks_count_as_in_paraver() {
    make_paje sorted 4 10 >run.paje
    expect_error 0 "20 messages to or from other tasks" travert cut run.paje --tasks 2-3 -o cut.tvs
    expect_equal "$(travert convert cut.tvs --to csv | sed 1d | cut -d, -f2 | sort -u | xargs)" "rank-1 rank-2"
    expect_equal "$(travert convert cut.tvs --to csv --rows messages | sed 1d | cut -d, -f3,4 | uniq -c | xargs)" \
        "10 rank-1,rank-2"
    make_prv run 4 10 >totals
    travert convert run.prv | travert cut -q --tasks 4,1 --end 50% -o cut.prv
    expect_equal "$(awk -F: '$1 == 1 { print $4 }' cut.prv | sort -u | xargs)" "1 4"
    expect_error 1 "its last is task 4" travert cut run.prv --tasks 5-9 -o none.prv
    expect_error 2 "count from 1" travert cut run.prv --tasks 0-1 -o none.prv
    expect_error 2 "\`2-1\` is not" travert cut run.prv --tasks 2-1 -o none.prv
    expect_absent none.prv
}

test_wrong_exits_are_refused() {
    need_feature pcre2
    loop step >run.csv
    expect_error 1 "no region \`stp\`" travert cut run.csv --after stp -o none.prv
    expect_error 1 "the most exits that any has is 30" travert cut run.csv --until 'step#31' -o none.prv
    expect_error 1 "the cut is empty" travert cut run.csv --after 'step#9' --until kernel -o none.prv
    expect_error 2 "from 1 up" travert cut run.csv --after 'step#0' -o none.prv
    expect_error 2 "must come after" travert cut run.csv --after 'step#3' --until 'step#3' -o none.prv
    expect_error 2 "not both" travert cut run.csv --after step --begin 1ms -o none.prv
    expect_absent none.prv
}

test_the_suggested_cut_runs_and_is_typical() {
    need_feature pcre2
    # shellcheck disable=SC2016
    for label in step "it's \$(touch x) \`y\` \"#3" '-n 100%\n#2' "$(printf 'two\nlines é')"; do
        loop "$label" >'-my run.csv'
        suggested_cut --set dates=day-first -- '-my run.csv' >command.sh
        expect_contains command.sh "--set dates=day-first"
        sh command.sh
        expect_equal "$(travert stats --csv iterations.prv | grep '^state,.*,kernel,' | cut -d, -f6)" 40
        travert info iterations.prv >facts
        expect_contains facts "Duration:      0.002001"
    done
    travert info -- '-my run.csv' >facts
    expect_contains facts '30, marked by two\nlines é'
    expect_contains facts 'Median length: 0.001000000 s'
}

test_a_collective_that_keeps_time_is_preferred() {
    need_feature pcre2
    awk 'BEGIN {
        print "name,resource,start,end,duration,channel,depth,activity,rank,resumed"
        for (rank = 0; rank < 3; rank++) for (now = 0; now < 2000; now += 100) {
            row = "%s,t" rank ",%d,%d,,s,,running," rank ",\n"
            printf row row row, "step", now, now + 100, "MPI_Allreduce", now + 10, now + 20, "MPI_Allreduce", now + 95, now + 99
        }
    }' | sed '/^MPI/s/running/collective/' >run.csv
    travert info run.csv >facts
    expect_contains facts "20, marked by every 2 exits of MPI_Allreduce"
    text '0|t|00|interval|s|a|10' '10|t|00|interval|s|a|20' >once.txt
    expect_equal "$(suggested_cut once.txt)" ""
}

run_tests "$@"
