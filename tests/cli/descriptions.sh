#!/bin/sh
# The shipped descriptions on small inputs of every variety. Expected times are in nanoseconds.
. "$(dirname "$0")/harness.sh"

# convert OPTION...: converts standard input, as a file named `input`, with its format detected.
convert() {
    need_program python3
    need_feature pcre2
    cat >input
    expect_status 0 travert convert input -o out.prv "$@"
    prv_audit.py check out.prv
    prv_audit.py totals out.prv | tr '\t' '|' >sums
}

# expect_totals 'LABEL|COUNT|TIME'...
expect_totals() {
    for total; do
        grep -qxF "$total" sums || fail "no '$total' in: $(cat sums)"
    done
}

expect_rows() {
    expect_equal "$(sed '1,/^LEVEL THREAD/d' out.row | paste -s -d '|' -)" "$1"
}

# expect_time_in STATE TIME
expect_time_in() {
    expect_equal "$(awk -F : -v state="$1" '$1 == 1 && $8 == state { sum += $7 - $6 } END { printf "%.0f", sum }' \
        out.prv)" "$2"
}

expect_tasks() {
    expect_equal "$(awk -F : '$1 == 1 && $3 == 1 { print $4 "." $5 }' out.prv | sort -u | paste -s -d ' ' -)" "$1"
}

test_examples_in_the_descriptions_hold() {
    need_feature pcre2
    for format in csv strace ftrace perf-script ninja sacct alog ovni litl; do
        travert tdl check "$SOURCE/formats/$format/$format.tdl"
    done
}

# ---- csv

CLEAN_TABLE='name,resource,start,end
read,w0,0,1.5
sölve,w1,1.25,4
read,w0,2,2.25'

expect_clean_table() {
    convert
    expect_totals 'read|2|1750000000'
    expect_rows 'w0|w1'
    [ -f clean.prv ] || { cp out.prv clean.prv && cp out.pcf clean.pcf; }
    expect_same out.prv clean.prv
    expect_same out.pcf clean.pcf
}

test_a_table_reads_the_same_however_it_is_saved() {
    need_program python3 iconv
    need_feature pcre2
    echo "$CLEAN_TABLE" >clean
    expect_clean_table <clean
    printf '\357\273\277%s' "$CLEAN_TABLE" | expect_clean_table
    sed 's/$/\r/' clean | expect_clean_table
    if has_feature unistring; then
        iconv -f UTF-8 -t UTF-16 clean | expect_clean_table
        { printf '\376\377' && tr , '\t' <clean | iconv -f UTF-8 -t UTF-16BE; } | expect_clean_table
    fi
    tr ',.' ';,' <clean | expect_clean_table
    tr , '\t' <clean | expect_clean_table
    sed 's/[^,]*/"&"/g' clean | expect_clean_table
    sed 's/[^,]*/"&"/g; s/\./,/g' clean | expect_clean_table
    sed 's/,/, /g' clean | expect_clean_table
    sed '1s/.*/Name,RESOURCE,Start,End/' clean | expect_clean_table
    sed 's/$/\n\n,,,/' clean | expect_clean_table
    printf 'Tasks of run 7, at night\n,,,\n\n%s\n' "$CLEAN_TABLE" | expect_clean_table
    awk -F , -v OFS=, '{ print $4, "note " NR, $3, $2, $1 }' clean | expect_clean_table
}

test_utf16_reads_across_any_border() {
    need_program python3
    need_feature pcre2
    need_feature unistring
    # Rows of changing length put a border of every buffer inside a character and inside a surrogate pair.
    python3 - <<'END'
text = "name,resource,start,end\n" + "".join(
    f"{'x' * (i % 3)}\u20ac{chr(0x1F600) * 40},w,{i},{i + 1}\n" for i in range(9000))
for name in "utf-8", "utf-16-le", "utf-16-be":
    open(name, "wb").write(("\ufeff" + text).encode(name))
END
    travert dump - <utf-8 >expected
    for name in utf-16-le utf-16-be; do
        travert dump - <$name >whole
        expect_same whole expected
        dd if=$name bs=1001 2>/dev/null | travert dump - >pieces
        expect_same pieces expected
    done
}

test_utf16_needs_a_mark_and_whole_characters() {
    need_program iconv
    need_feature pcre2
    for name in UTF-16LE UTF-16BE; do
        echo "$CLEAN_TABLE" | iconv -f UTF-8 -t $name >bare
        expect_error 1 'bare: starts with zero bytes as UTF-16 does, but has no byte-order mark' travert dump bare
        expect_error 1 'has no byte-order mark' travert dump --from csv bare
    done
    { printf '\376\377' && cat bare; } >marked
    if ! has_feature unistring; then
        expect_error 1 'this build cannot read UTF-16' travert dump marked
        return
    fi
    for tail in '\000' '\330\075' '\334\000\000\012'; do
        # shellcheck disable=SC2059
        { cat marked && printf "$tail"; } >damaged
        expect_error 1 "damaged: byte $(wc -c <marked): a UTF-16 character is invalid or cut short" travert dump damaged
    done
}

test_table_times_take_units_and_dates() {
    printf 'task,begin,duration\na,1,2.5\nb,2,1s\n' | convert --time-unit ms
    expect_totals 'a|1|2500000' 'b|1|1000000000'
    expect_rows 'Lane|Lane #2'
    printf 'name,start,end\n"a, ""b""",2026-03-01T23:59:59.5+01:00,2026-03-01 23:00:01Z\n' | convert
    expect_totals 'a, "b"|1|1500000000'
}

test_regional_dates_are_read_where_they_are_certain() {
    for dates in '02/03/2026 23:00,14/03/2026 01:00' '3/2/26 11:00 PM,3/14/26 1:00 AM' \
        '02.03.2026 23:00:00,14.03.2026 01:00:00' '2 Mar 2026 23:00,"Mar 14, 2026 01:00"'; do
        printf 'name,start,end\na,%s\n' "$dates" | convert
        expect_totals "a|1|$((11 * 24 * 3600 + 2 * 3600))000000000"
    done
    printf 'name,start,end\na,01/02/2026,01/03/2026\n' >dates.csv
    convert --set dates=day-first <dates.csv
    expect_totals "a|1|$((28 * 24 * 3600))000000000"
    convert --set dates=month-first <dates.csv
    expect_totals "a|1|$((24 * 3600))000000000"
}

test_doubts_about_a_table_are_voiced() {
    printf 'name;start;end\na;0;2.000\nTotal;0;2.000\n' | convert
    expect_totals 'a|1|2000000000'
    expect_contains stderr 'the point is taken to stand before decimals'
    expect_contains stderr 'remove it if it only sums the others'
}

test_faults_in_a_table_name_their_cause() {
    need_feature pcre2
    printf 'name,start,end\na,1,2\nb,soon,3\n' >bad.csv
    expect_error 1 'bad.csv:3' travert convert bad.csv -o out.prv
    expect_contains stderr soon
    printf 'name,start,end\na,01/02/2024 10:00,01/02/2024 11:00\n' >dates.csv
    expect_error 1 '--set dates=day-first' travert convert dates.csv -o out.prv
    printf 'name,start,end\na,1,5,2,5\n' >commas.csv
    expect_error 1 'commas.csv:2' travert convert commas.csv -o out.prv
    printf 'name,from,end\na,1,2\n' >other.csv
    expect_error 1 '--column' travert convert other.csv --from csv -o out.prv
    expect_absent out.prv
}

test_a_tables_counts_reach_the_roofline() {
    need_feature pcre2
    printf 'name,start,end,flops,loads,stores\na,0,1,2e9,3e8,2e8\nb,9,11,8e9,1e8,1e8\n' >tasks.csv
    expect_status 0 travert carm tasks.csv
    expect_equal "$(awk 'NR > 1 && $4 > 0 { print $4 + 0 }' carm_gflops.csv | paste -s -d ' ' -)" '2 4'
    expect_equal "$(awk 'NR > 1 && $4 > 0 { print $4 + 0 }' carm_ai.csv | paste -s -d ' ' -)" '0.5 5'
}

# ---- strace

test_strace_clocks_of_day_and_relative() {
    convert <<'END'
7<a> 23:59:59.999900 [  0] [00007ff7b8db9ca3] read(3</tmp/a>, "x) = 1 <2>", 10) = 10 <0.000200>
7<a> 00:00:00.000300 [  2] [00007ff7b8db9ca3] open("y", O_RDONLY) = -1 ENOENT (No such file or directory) <0.000050>
 > /lib/libc.so.6(open+0x4f) [0xf838f]
END
    expect_totals 'read|1|200000' 'open|1|50000' 'ENOENT|1|0'
    expect_time_in 1 200000
    convert <<'END'
     0.000000 brk(NULL) = 0x55a3c622e000 <0.000010>
     0.000100 brk(NULL) = 0x55a3c622e000 <0.000010>
     0.000100 openat(AT_FDCWD</>, "a", O_RDONLY) = 3</a> <0.000010>
END
    expect_totals 'brk|2|20000' 'openat|1|10000'
    expect_time_in 1 180000
}

test_strace_on_standard_error() {
    convert <<'END'
1700000000.000000 clone3({flags=CLONE_VM|CLONE_THREAD}strace: Process 8 attached
 => {parent_tid=[8]}, 88) = 8 <0.000010>
[pid     8] 1700000000.000100 write(2, "hello\n", 6hello
) = 6 <0.000020>
[pid     7] 1700000000.000200 futex(0x1, FUTEX_WAIT, 8, NULL <unfinished ...>
[pid     8] 1700000000.000300 exit(0)   = ?
[pid     8] 1700000000.000400 +++ exited with 0 +++
1700000000.000500 <... futex resumed>) = 0 <0.000300>
END
    expect_totals 'clone3|1|10000' 'write|1|20000' 'futex|1|300000' 'exit|1|0'
    expect_rows '7|8'
    expect_tasks '1.1 1.2'
}

test_strace_threads_that_die_or_exec() {
    convert --strict <<'END'
7 1700000000.000000 clone(child_stack=NULL, flags=SIGCHLD <unfinished ...>
9 1700000000.000010 pause( <unfinished ...>
7 1700000000.000020 <... clone resumed>) = 9 <0.000020>
7 1700000000.000030 clone(child_stack=0x1, flags=CLONE_VM|CLONE_THREAD) = 8 <0.000020>
7 1700000000.000060 nanosleep({tv_sec=1},  <unfinished ...>
8 1700000000.000100 execve("/bin/true", ["true"], 0x1 <pid changed to 7 ...>
9 1700000000.000110 <... pause resumed> <unfinished ...>) = ?
9 1700000000.000120 +++ killed by SIGKILL +++
7 1700000000.000200 +++ superseded by execve in pid 8 +++
7 1700000000.000300 <... execve resumed>) = 0 <0.000200>
END
    expect_totals 'pause|1|110000' 'nanosleep|1|140000' 'execve|1|200000' 'killed by SIGKILL|1|0'
    expect_tasks '1.1 1.2 2.1'
}

test_strace_says_what_it_cannot_use() {
    need_feature pcre2
    echo '7 execve("/bin/true", ["true"], 0x1) = 0' >plain.strace
    expect_error 1 'record with strace -f -ttt -T' travert convert plain.strace -o out.prv
    printf '7 1700000000.000000 getpid() = 7 <0.000001>\nrubbish\n' >bad.strace
    expect_error 1 'bad.strace:2' travert convert bad.strace -o out.prv
}

# ---- ftrace

test_ftrace_from_trace_cmd() {
    convert <<'END'
cpus=2
        a-b: c-10    [001]     5.000000: sched_switch:         a-b: c:10 [120] D ==> b:11 [120]
             b-11    [001]     5.000100: print:                tracing_mark_write: B|11|work
             b-11    [001]     5.000300: sched_wakeup:         a-b: c:10 [120] CPU:001
             b-11    [001]     5.000400: print:                tracing_mark_write: E|11
             b-11    [001]     5.000500: sched_switch:         b:11 [120] R ==> a-b: c:10 [120]
CPU:1 [3 EVENTS DROPPED]
        a-b: c-10    [001]     5.000600: sched_switch:         a-b: c:10 [120] S ==> swapper/1:0 [120]
          <idle>-0   [001]     5.001000: sched_switch:         swapper/1:0 [120] R ==> b:11 [120]
END
    expect_totals 'Running|2|600000' 'busy|2|600000' 'idle|1|400000' 'Uninterruptible|1|300000' \
        'Runnable|2|700000' 'work|1|300000' 'sched_switch|4|0'
    expect_rows 'a-b: c-10|b-11|CPU 1'
    expect_contains stderr 'lost events'
}

# ---- perf script

test_perf_with_other_fields() {
    convert <<'END'
       perf-exec     0     0.000000: PERF_RECORD_COMM: perf-exec:61/61
        Worker 2    61/62    [001] K      9.000000:     250000 task-clock:  401126 f(int) const+0x4b (/a (deleted))
  a.c:12
        Worker 2    61/62    [001] U      9.000250:     250000 task-clock:  401126 f(int) const+0x4b (/a (deleted))
        Worker 2    61/62    [001] U      9.005000:     250000 task-clock:       0 [unknown] ([unknown])
        Worker 2    61/62    [001]        9.006000: sched:sched_wakeup: comm=a pid=3 prio=120 target_cpu=001
END
    expect_totals 'f(int) const|3|250000' '[unknown]|2|250000' 'task-clock|3|0' 'sched:sched_wakeup|1|0'
    expect_rows 'Worker 2-62'
    printf ' 61  9.000000:  401126 main\n 62  9.000250:  401126 main\n' | convert
    expect_totals 'main|2|0'
    expect_rows '61|62'
}

# ---- ninja

test_ninja_builds_follow_each_other() {
    printf '# ninja log v6\n0\t40\t1\ta b.o\tf\n5\t50\t1\tb.o\te\n50\t60\t1\tc.a\td\n1\t11\t1\tb.o\te\n' | convert
    expect_totals 'object|3|95000000' 'archive|1|10000000' 'a b.o|1|40000000'
    expect_rows 'Job|Job #2'
    expect_contains out.prv ':71000000_ns:'
}

# ---- sacct

JOBS='JobID|JobName|User|Submit|Start|End|Elapsed|State|NodeList|
12_3|a|ada|2026-03-01T09:59:00|2026-03-01T10:00:00|2026-03-01T10:00:30|00:00:30|CANCELLED by 5|n[01-02]|
12_3.batch|batch||2026-03-01T10:00:00|2026-03-01T10:00:00|2026-03-01T10:00:20|00:00:20|CANCELLED|n01|
13|b|bob|2026-03-01T10:00:00|2026-03-01T10:00:10|Unknown|1-00:00:00|RUNNING|n03|
14|c|bob|2026-03-01T10:30:00|Unknown|Unknown|00:00:00|PENDING|None assigned|'

test_sacct_steps_and_unknown_times() {
    echo "$JOBS" | convert
    expect_totals 'CANCELLED|1|30000000000' 'Step batch|1|20000000000' 'RUNNING|1|86400000000000'
    expect_contains stderr '1 jobs that have not started'
}

test_sacct_by_node_and_with_the_queue() {
    echo "$JOBS" | grep -v batch | convert --set rows=nodes
    expect_totals 'CANCELLED|2|60000000000'
    expect_rows 'n01|n02|n03'
    echo "$JOBS" | convert --set queue=yes
    expect_totals 'PENDING|2|70000000000'
    printf 'Start|End|JobIDRaw\n1700000000|1700000005|7\n' | convert
    expect_totals 'Job|1|5000000000'
}

# ---- alog

test_alog_rollover_and_crossing_states() {
    convert <<'END'
-3 0 0 1 0 0
-8 0 0 2 0 0
-11 0 0 0 0 1000
-9 0 0 9 0 0 Found it
-13 0 1 2 0 0 blue:gray outer loop
-13 0 3 4 0 0 red:gray3 crossing
1 0 0 0 0 900
3 0 0 0 0 950
9 0 0 5 1 10 text
2 0 0 0 1 100
4 0 0 0 1 200
3 0 0 0 1 300
9 0 0 6 2 0
END
    expect_totals 'outer loop|1|200000' 'crossing|2|950000' 'Found it|2|0'
    expect_contains stderr 'never end'
}

# ---- ovni

# stream FOLDER JSON EVENT...: each event is CODE:TIME, perhaps with :u32,u32,... or :u32,LABEL.
stream() {
    mkdir -p "$1"
    echo "{\"ovni\": {\"finished\": 1, $2}}" >"$1/stream.json"
    python3 - "$@" <<'END'
import struct, sys
with open(sys.argv[1] + "/stream.obs", "wb") as out:
    out.write(b"ovni\1\0\0\0")
    for event in sys.argv[3:]:
        code, time, *rest = event.split(":")
        words = rest[0].split(",") if rest else []
        payload = b"".join(struct.pack("<I", int(w)) if w.isdigit() else w.encode() + b"\0" for w in words)
        jumbo = code[1:] == "Yc"
        head = 0x13 if jumbo else max(len(payload) - 1, 0)
        out.write(struct.pack("<B3sQ", head, code.encode(), int(time)))
        out.write((struct.pack("<I", len(payload)) if jumbo else b"") + payload)
END
}

test_ovni_runtimes_tasks_and_clock_offsets() {
    need_program python3
    stream ovni/a '"loom": "n1.x", "pid": 5, "tid": 6, "rank": 1' OHx:100:0,0,0,0 VTx:200:3,0 MCb:250 MCB:280 \
        VTe:300:3,0 OHp:400 OHr:450 XYZ:460:1,2 OHe:500
    stream ovni/b '"loom": "n1.x", "pid": 5, "tid": 7' OHx:100:1,0,0,0 VYc:110:9,solve VTc:120:3,9 OHe:130
    stream ovni/c '"loom": "n2", "pid": 5, "tid": 8, "rank": 0' OHx:1100:0,0,0,0 OM=:1110:4,0,2 OHe:1200
    printf 'rank hostname offset_median offset_mean offset_std\n0 n1 0 0 0\n1 n2 -1000 -1000.2 3.5\n' \
        >ovni/clock-offsets.txt
    travert convert ovni -o out.prv --strict
    prv_audit.py check out.prv
    prv_audit.py totals out.prv | tr '\t' '|' >sums
    expect_totals 'solve|1|100' 'Task body|1|100' 'MPI_Barrier|1|30' 'Paused|1|50' 'XYZ|1|0' '4|1|90'
    expect_time_in 1 $((400 - 30 - 50 + 30 + 100))
    expect_contains out.prv ':400_ns:'
}

run_tests "$@"
