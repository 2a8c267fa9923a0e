#!/bin/sh
# Rules and JSON on several threads, and the short way for plain lines, give what one thread and the general way do.
. "$(dirname "$0")/harness.sh"

# expect_alike STATUS ARGUMENT...: the events, the stream and the messages. Leaves those of one thread.
expect_alike() {
    wanted=$1
    shift
    for threads in 16 3 2 1; do
        expect_status "$wanted" travert convert -v --threads $threads "$@" -o $threads.tvs
        cp stderr $threads.messages
        expect_same $threads.messages 16.messages
        [ "$wanted" != 0 ] || cmp $threads.tvs 16.tvs
    done
}

# About 50 chunks of tasks, with rare lines that change what the rules read. Writes the totals to `totals`.
tasks() {
    awk -v faults="$1" 'BEGIN {
        scale = 1
        for (i = 0; i < 120000; i++) {
            if (i % 41000 == 40000) print "scale", scale = 1 + i % 7
            if (i == 70001) { print "name 3 renamed"; renamed = 1 }
            if (i % 5000 == 17) { print "check"; checks += count }
            if (faults && i % 30011 == 30010) print "task 1 x 5 5\ntask 1 4 -5 5"
            kind = i > 100000 && i % 1000 == 0 ? i : i % 5
            print "task", i % 4, kind, 100 * i, i % 9
            count++
            total += i % 9 * scale
            if (renamed && kind == 3) named++
            empty += i % 9 == 0
        }
        printf "%d tasks, %d long, until %d, %d checked\n%d\n%d\n", count, total, 100 * (i - 1), checks, named, empty >"totals"
    }' >tasks.txt
    cat >tasks.tdl <<'END'
tdl 1;
source text { }
clock nanoseconds;
state work;
table names;
var factor = 1;
var count = 0;
var total = 0;
var latest;
var checked = 0;
record task { "task"; worker: int; kind: int; start: int; length: int; }
record scale { "scale"; by: int; }
record name { "name"; kind: int; label: text; }
record check { "check"; }
on scale { factor = by; }
on name { names[kind] = label; }
on check { checked += count; }
on task {
    if start < 0 { total += 1000; fail "it starts too early"; }
    count += 1;
    total += length * factor;
    latest = max(latest, start);
    if length == 0 { warn "tasks are empty"; }
    interval work = names[kind] ?? "kind " + kind in worker from start for length * factor;
}
on end { note "" + count + " tasks, " + total + " long, until " + latest + ", " + checked + " checked"; }
END
}

test_rules_that_run_ahead() {
    tasks ''
    expect_alike 0 --tdl tasks.tdl tasks.txt
    expect_contains stderr "$(sed -n 1p totals)"
    expect_contains stderr "$(sed -n 3p totals) tasks are empty"
    expect_equal "$(travert dump 1.tvs | grep -c 'interval.work.renamed')" "$(sed -n 2p totals)"
}

test_faults_among_rules_that_run_ahead() {
    tasks 1
    expect_alike 1 --tdl tasks.tdl tasks.txt
    expect_contains stderr "tasks.txt:$(grep -n -m 1 ' x ' tasks.txt | cut -d : -f 1):"
    expect_alike 0 --tdl tasks.tdl tasks.txt --keep-going
    expect_contains stderr '6 malformed records are skipped'
}

test_a_record_with_very_many_events() {
    echo 'tdl 1; source text { } clock nanoseconds; event e; record r { time: int; times: int; }
        on r { for i in 0 .. times { point e = i in 0 at time; } }' >many.tdl
    awk 'BEGIN { for (i = 0; i < 90000; i++) print 100000000 + i, (i == 60000 ? 50000 : i > 70000 && i < 72000 ? 30 : 1) }' >many.txt
    expect_alike 0 --tdl many.tdl many.txt
    travert info 1.tvs | grep -q "Events: *$((90000 + 49999 + 1999 * 29)) "
}

test_shipped_descriptions() {
    make_paje sorted 8 2000 >run.paje
    expect_alike 0 run.paje
    make_prv run 8 1000 >/dev/null
    expect_alike 0 run.prv
    for threads in 1 16; do travert convert --threads $threads run.paje -o $threads.prv; done
    cmp 1.prv 16.prv
}

# json FIRST SEPARATOR LAST: records whose strings hold what a scan for brackets could trip over.
json() {
    awk -v first="$1" -v separator="$2" -v last="$3" 'BEGIN {
        split("plain|}]|\\\"}|a\\\\|{[\\\\\\\"", names, "|")
        printf "%s", first
        for (i = 0; i < 20000; i++)
            printf "%s{\"name\": \"%s\", \"at\": %d, \"parts\": [{\"n\": %d}, {\"n\": [1]}]}", i ? separator : "", names[1 + i * i % 7 % 5], i, i % 3
        print last
    }' >run.json
    cat >run.tdl <<'END'
tdl 1;
source json { }
clock nanoseconds;
event e;
event index;
record run at "." { base: int; }
record step at "steps[]", "." { name: text; time: time at "at"; n: int at "parts[0].n"; place: any optional at "$key"; }
on step { point e = name in n at time + (run.base ?? 0) with index = place; }
END
}

test_json_in_pieces() {
    json '{"steps": [\n' ',\n' '], "base": 7}'
    expect_alike 0 --tdl run.tdl run.json
    travert dump 1.tvs | grep -q '^20006.*index=19999$'
    json '{"base": 7, "steps": [' ', ' ']}'
    expect_alike 0 --tdl run.tdl run.json
    json '' '\n' ''
    expect_alike 0 --tdl run.tdl run.json
    travert info 1.tvs | grep -q 'Events: *20000 '
}

test_damage_in_json_pieces() {
    json '{"base": 7, "steps": [\n' ',\n' ']}'
    mv run.json whole.json
    for change in '9001s/"at"/"at/' '9001s/]}/]/' '9001s/: 8999/: x/' '9001s/: 8999/: "x"/' '9001s/^/7, /' '9001s/}]}/}}}/'; do
        sed "$change" whole.json >run.json
        expect_alike 1 --tdl run.tdl run.json
        grep -q 'run.json:900[12]: ' stderr || fail "$change: $(cat stderr)"
        expect_alike 0 --tdl run.tdl run.json --keep-going
    done
    gzip <whole.json | head -c 60000 >run.json.gz
    expect_alike 1 --tdl run.tdl run.json.gz
}

# expect_paraver_alike STATUS ARGUMENT...: structured sources have helpers only where events are sorted.
expect_paraver_alike() {
    wanted=$1
    shift
    for threads in 16 4 1; do
        mkdir -p $threads
        expect_status "$wanted" travert convert -v --threads $threads "$@" -o $threads/run.prv
        sed "s|$threads/run|run|g" stderr >$threads/messages
        diff -r $threads 16
    done
}

# task_files COUNT FAULTS: the tasks as JSON lines, in so many files of the folder `run`.
task_files() {
    tasks "$2"
    mkdir run
    awk -v each=$((120100 / $1)) '{
        file = sprintf("run/%02d.json", NR / each)
        if ($1 == "task") printf "{\"is\": \"task\", \"worker\": %s, \"kind\": \"%s\", \"start\": %s, \"length\": %s}\n", $2, $3, $4, $5 >file
        else printf "{\"is\": \"%s\", \"by\": %d, \"kind\": %d, \"label\": \"%s\"}\n", $1, $2, $2, $3 >file
    }' tasks.txt
    sed -i 's/source text { }/source json { files "*.json"; }/; s/{ \("[a-z]*"\);/{ is: text = \1;/' tasks.tdl
}

test_rules_of_json_that_run_ahead() {
    task_files 1 ''
    expect_paraver_alike 0 --tdl tasks.tdl run
    expect_contains stderr "$(sed -n 1p totals)"
    expect_contains stderr "$(sed -n 3p totals) tasks are empty"
}

# The survey sees a role as it is at the end of each batch.
test_a_role_that_is_set_late() {
    echo 'tdl 1; source json { } clock nanoseconds; gauge g; state s; record a { n: int; } let t = thread(1, process(1));
        let m = thread(2, process(1)); on a { set s = "x" in t at n; if n < 50 or n > 20000 { sample in m at n with g = n; }
        if n == int(setting("at")) { m.role = "resource"; } }' >late.tdl
    seq -f '{"n": %g}' 30000 >late.json
    for at in 1500 2500 3500 5000; do expect_paraver_alike 0 --tdl late.tdl late.json --meters threads --set at=$at; done
}

test_files_that_are_walked_early() {
    task_files 7 ''
    gzip run/03.json
    expect_paraver_alike 0 --tdl tasks.tdl run
    expect_contains stderr "$(sed -n 1p totals)"
    head -c 9000 run/03.json.gz >short && mv short run/03.json.gz
    echo '{"is": ' >run/04.json
    expect_paraver_alike 1 --tdl tasks.tdl run
    expect_contains stderr 'run/03.json.gz: compressed byte'
}

test_faults_among_rules_of_json() {
    task_files 2 1
    expect_paraver_alike 1 --tdl tasks.tdl run
    expect_contains stderr "run/00.json:$(grep -n -m 1 ' x ' tasks.txt | cut -d : -f 1):"
    expect_paraver_alike 0 --tdl tasks.tdl run --keep-going
    expect_contains stderr '6 malformed records are skipped'
}

test_tables_that_are_walked_early() {
    need_feature sqlite
    need_program python3
    python3 - <<'END'
import sqlite3
with sqlite3.connect("run.db") as database:
    for number in range(20):
        database.execute(f"create table t{number} (time, worker)")
        rows = 30000 if number % 6 == 1 else number % 3
        database.executemany(f"insert into t{number} values (?, ?)", ((time, time % 3) for time in range(rows)))
END
    {
        echo 'tdl 1; source sqlite { } clock nanoseconds; event e; var count = 0; on end { note "" + count + " rows"; }'
        for number in $(seq 0 21); do
            echo "record t$number optional { time: int; worker: int; } on t$number { count += 1; point e = $number in worker at time; }"
        done
    } >run.tdl
    expect_paraver_alike 0 --tdl run.tdl run.db
    expect_contains stderr "$((4 * 30000 + 15)) rows"
    expect_alike 0 --tdl run.tdl run.db
    expect_status 0 env TMPDIR=/nonexistent travert stats --threads 4 --tdl run.tdl run.db
    sed -i 's/t14 optional { time/t14 optional { lacking: int; time/' run.tdl
    expect_paraver_alike 1 --tdl run.tdl run.db
    expect_contains stderr 'no such column: lacking'
}

# Dates that only the machine itself can compare with earlier ones.
test_a_date_that_wraps_late() {
    echo 'tdl 1; source text { } event e; record r { time: date "%H:%M:%S"; } on r { point e = 1 in 0 at time; }' >days.tdl
    awk 'BEGIN { for (i = 0; i < 300000; i++) printf "%02d:%02d:%02d\n", i / 3600 % 24, i / 60 % 60, i % 60 }' >days.txt
    expect_alike 0 --tdl days.tdl days.txt
    expect_contains stderr '3 dates go back'
}

# Cells with blanks around them are never plain.
test_plain_lines_are_read_as_any() {
    echo 'tdl 1; source text { separator ";"; unmatched ignore; } clock microseconds; event e; event n;
        record r { "r"; time: time; name: text; a: int; b: uint; more: int repeated; }
        on r { point e = name + "," + a + "," + b + "," + join([text(m) for m in more], "+") in 0 at time; }' >r.tdl
    awk 'function cell(    text, n) {
            for (n = int(rand() * rand() * 21) + (rand() < 0.98); n > 0; n--)
                text = text substr("0123456789012345678901234567890123456789.-x/:", 1 + int(rand() * (rand() < 0.9 ? 40 : 45)), 1)
            return text
        }
        BEGIN {
            srand(1)
            for (i = 0; i < 20000; i++) {
                line = (i % 50 ? "r" : "rr") ";" int(rand() * 10 ^ int(rand() * 13)) (i % 2 ? "." substr(cell(), 1, 4) : "")
                for (n = 2 + int(rand() * 7); n > 0; n--) line = line ";" cell()
                print line (i % 7 ? "" : "\r")
            }
        }' >plain.txt
    sed 's/;/ ; /g' plain.txt >spaced.txt
    travert dump -q --tdl r.tdl plain.txt | grep -v '^#' >plain
    travert dump -q --tdl r.tdl spaced.txt | grep -v '^#' >spaced
    [ "$(wc -l <plain)" -gt 5000 ] || fail "few lines are records"
    expect_same plain spaced
}

test_a_processor_without_avx2() {
    need_no_sanitizer
    need_program qemu-x86_64
    [ "$(od -An -j 18 -N 1 -tx1 "$BUILD/travert")" = ' 3e' ] || skip "the program is not for x86-64"
    make_prv run 4 200 >/dev/null
    json '{"base": 7, "steps": [' ', ' ']}'
    for input in run.prv '--tdl run.tdl run.json'; do
        # shellcheck disable=SC2086
        travert dump --threads 2 $input >vector && qemu-x86_64 -cpu Nehalem "$BUILD/travert" dump --threads 2 $input >portable
        expect_same portable vector
    done
}

run_tests "$@"
