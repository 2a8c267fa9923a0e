#!/bin/sh
# Logs as their tools write them under other options, and tables whose times leave a doubt.
. "$(dirname "$0")/harness.sh"

CASES=$DATA/cases/logs

# dump FILE OPTION...: leaves the events in `stdout`. A FILE of - is standard input, detected as a file.
dump() {
    need_feature pcre2
    file=$CASES/$1
    [ "$1" != - ] || { cat >input && file=input; }
    shift
    expect_status 0 travert dump "$file" "$@"
}

# refuse TEXT: standard input is refused with TEXT.
refuse() {
    need_feature pcre2
    cat >input
    expect_error 1 "$1" travert dump input
}

# expect_values CHANNEL 'VALUE...': in the dump's order.
expect_values() {
    expect_equal "$(awk -F '\t' -v channel="$1" '$5 == channel { print $6 }' stdout | paste -s -d ' ' -)" "$2"
}

# expect_intervals CHANNEL 'ROW VALUE MICROSECONDS'...: in any order.
expect_intervals() {
    channel=$1
    shift
    awk -F '\t' -v channel="$channel" '$4 == "interval" && $5 == channel {
        sub(/#2$/, "", $2); printf "%s %s %.0f\n", $2, $6, ($7 - $1) / 1000 }' stdout | sort >actual
    printf '%s\n' "$@" | sort >expected
    expect_same actual expected
}

# ---- ninja

expect_builds() {
    expect_equal "$(awk -F '\t' '$5 == "Output" { print $6 ":" substr($8, 7) }' stdout | sort | paste -s -d ' ' -)" "$1"
}

test_ninja_builds_differ_by_their_mtimes() {
    dump three-builds.ninja_log
    expect_builds 'quick.o:1 slow.o:2 slower.o:3'
    expect_intervals Output 'Job quick.o 121000' 'Job slow.o 616000' 'Job slower.o 1040000'
    # Whole seconds, from an old ninja; and the starts of commands, from a new one.
    printf '# ninja log v5\n0\t100\t1500000000\ta\t1\n0\t200\t1500000060\tb\t2\n' | dump -
    expect_builds 'a:1 b:2'
    printf '# ninja log v7\n0\t100\t1700000000001000000\ta\t1\n0\t60000\t1700000009001000000\tb\t2\n' | dump -
    expect_builds 'a:1 b:2'
}

test_ninja_builds_with_no_usable_mtimes() {
    printf '# ninja log v5\n0\t100\t0\ta\t1\n0\t200\t0\ta\t1\n' | dump -
    expect_builds 'a:1 a:2'
    # Outputs that their commands left alone.
    printf '# ninja log v5\n0\t9\t1600000000001000000\ta\t1\n9\t90\t1700000000089000000\tb\t2\n%b\n' \
        '9\t95\t1600000000001000000\tc\t3' | dump -
    expect_builds 'a:1 b:1 c:1'
}

test_ninja_log_that_was_rewritten() {
    dump ninja-after-restat.log
    expect_lacks stdout Build=2
    expect_equal "$(cut -f 7 stdout | sort -n | tail -n 1)" 220000000
    tr ' ' '\t' <<'END' | sed '1s/\t/ /g' | dump -
# ninja log v5
0 500 1700000060499000000 late 1
100 300 1700000000299000000 second 2
0 100 1700000000099000000 first 3
100 300 1700000000299000000 second.h 2
0 50 1700000090049000000 first 3
END
    expect_builds 'first:1 first:3 late:2 second:1'
}

# ---- perf script

test_perf_function_names() {
    dump perf-no-event.txt
    expect_values 'Sampled functions' 'spin spin'
    dump perf-addr.txt
    expect_values 'Sampled functions' spin
    for tail in '               0          4011aa f(int) const+0x3 (/a (deleted))' \
        '      1e05080021 |OP LOAD|LVL L1 hit|SNP N/A|BLK  N/A              12 ffffffff81000010 f(int) const' \
        '           4011aa f(int) const (/a) ABI:2    AX:0x99000    SP:0x7ffd70a835a0 ' \
        '           4011aa f(int) const ilen: 4 insn: 48 8b 45 f8' \
        '           4011aa f(int) const+0x3       1a2b3c000 N/A 4K' \
        '  call                   4011aa f(int) const (/a) =>           401200 g (/a)' \
        '           4011aa f(int) const (/a) 0x4011aa/0x401200/P/-/-/3  0x401100/0x401180/M/-/-/1'; do
        echo "app 41 10.000000: 1 cycles:u: $tail" | dump - --strict
        expect_values 'Sampled functions' 'f(int) const'
    done
}

test_perf_stacks_among_other_lines() {
    printf '%b\n' 'app 41 10.000000: 1 page-faults:     7f0000001000 table (/a)' '\t  11aa add (/a)' '  a.c:4' \
        '\t  12aa main (/a)' '  a.c:9' '       1a2b3c000' '' '|4        x = 1.5: y' | dump - --strict
    expect_values 'Sampled functions' add
    expect_values 'Sampled functions (depth 1)' main
    expect_lacks stdout 'depth 2'
}

test_perf_other_first_lines() {
    dump perf-tabs.txt
    expect_values 'Sampled functions' 'spin spin'
    dump perf-tod.txt
    expect_contains stdout "$(printf '10000000000\tapp-41')"
    expect_values Sample cpu-clock:u
    dump perf-pt-error.txt
    expect_values 'Sampled functions' 'spin spin'
    expect_contains stderr 'lost trace data'
    echo '     app 16213   3    10.000000:          1 cycles: ' | dump -
    expect_contains stdout app-16213
    expect_contains stdout @cpu=3
    echo '   10.000000:            401126 main' | dump -
    expect_values 'Sampled functions' main
    printf 'app\t41 [001] 50.100:\t\t1000 cpu-cycles:\nffffffc000081000\tidle ([kernel.kallsyms])\n' | dump -
    expect_contains stdout 50000100000
    expect_values 'Sampled functions' idle
}

test_perf_without_usable_times() {
    refuse 'the samples have no times' <"$CASES/perf-no-time.txt"
    printf 'app 41 0.%s: 1 cycles:\n' 000000 000300 000250 | refuse --deltatime
}

# ---- ftrace

test_ftrace_raw_and_several_lines() {
    dump ftrace-raw-switch.txt
    expect_intervals 'Task state' 'loop-42 Running 300'
    dump ftrace-multiline.txt
    expect_values 'Kernel event' 'bprint bprint'
    expect_contains stderr '1 further lines'
    printf '# tracer: nop\n a-1 [000] 7.000000: irq: 1\nrubbish\n' >odd.txt
    expect_status 1 travert dump --strict odd.txt
}

test_ftrace_flag_columns() {
    for start in 'a-42 [001] d..2. 7.000100:' 'a-42 [001]-0x1     7.000100:' 'a-42    1d.h1.  7.000100:' \
        'a-42    1dNh3 7000100us+:' 'a-42 [001] 7.000100: (+12)   ' 'one:                a-42 [001] 7.000100:'; do
        echo "$start print: ip=tracing_mark_write buf=B|42|draw" | dump -
        expect_contains stdout "$(printf '7000100000\ta-42\t01\tpush\tMarked region\tdraw')"
    done
}

test_ftrace_inside_a_page() {
    dump ftrace-systrace.html
    expect_values 'Marked region' 'a b c'
    { echo '<!DOCTYPE html><title>Android System Trace</title>' && seq 20000 &&
        echo '// x-1 [000] 1.000000: print: B|1|example' && tail -n +2 "$CASES/ftrace-systrace.html"; } | dump -
    expect_values 'Marked region' 'a b c'
}

test_ftrace_thread_groups_are_tasks() {
    need_feature pcre2
    travert convert "$CASES/ftrace-tgid.txt" -o out.prv
    expect_contains out.prv ':1:2(2:1,1:1)'
    # A task may be switched in before any line of its own names its group.
    dump - <<'END'
a-40 (   40) [000] d..2 7.000000: sched_switch: a:40 [120] S ==> b:42 [120]
b-42 (   40) [000] d..2 7.000100: sched_switch: b:42 [120] S ==> a:40 [120]
END
    travert convert input -o out.prv
    expect_contains out.prv ':1(2:1)'
}

test_ftrace_new_and_idle_tasks() {
    dump ftrace-wakeup-new.txt
    expect_intervals 'Task state' 'bash-11 Runnable 400' 'bash-11 Running 100' 'bash-11 Runnable 100' \
        'bash-11 Running 400' 'kworker/1:0-12 Running 100' 'kworker/1:0-12 Sleeping 400'
}

test_ftrace_names_what_it_cannot_read() {
    printf '# tracer: function_graph\n 0)   0.5 us    |  f();\n' | refuse function_graph
    echo 'a-42 [001] d..2 123456789: irq: 1' | refuse trace_clock
    printf '# tracer: nop\nsched_waking: comm=a pid=1\n' | refuse nocontext-info
}

# ---- sacct

TIMES='2026-03-01T10:00:00|2026-03-01T11:00:00'

test_sacct_delimiters() {
    dump sacct-delimiter.txt
    expect_intervals Job 'ann COMPLETED 3600000000'
    for delimiter in ',' ';' '\t' '||'; do
        sed "s/\\^|^/$delimiter/g" "$CASES/sacct-delimiter.txt" | dump -
        expect_intervals Job 'ann COMPLETED 3600000000'
    done
}

test_sacct_free_text_with_the_delimiter() {
    dump sacct-pipe.txt
    expect_intervals Job 'ann COMPLETED 3600000000' 'bob FAILED 1800000000'
    expect_contains stdout 'Job name="a|b"'
    printf 'JobID|JobName|Start|End|Constraints|User|\n1|a|b||%s|x|y|ann|\n' "$TIMES" | dump - --strict
    expect_intervals Job 'ann Job 3600000000'
    expect_contains stdout 'Job name="a|b|"'
    printf 'JobID|Start|End|JobName|User|Comment\n1|%s|a|b|c|d\n' "$TIMES" | dump -
    expect_contains stderr 'one of several free texts'
}

test_sacct_free_text_with_line_ends() {
    printf 'JobID|JobName|Start|End|User\n1|a\nb|c\nd|%s|ann\n2|e|%s|bob\n' "$TIMES" "$TIMES" | dump - --strict
    expect_intervals Job 'ann Job 3600000000' 'bob Job 3600000000'
    expect_contains stdout 'Job name="a\nb|c\nd"'
    printf 'JobID|User|Start|End|SubmitLine\n1|ann|%s|sbatch --wrap a\nb | c\n2|bob|%s|d\n' "$TIMES" "$TIMES" | dump -
    expect_intervals Job 'ann Job 3600000000' 'bob Job 3600000000'
    printf 'JobID|JobName|Start|End\n1|cut\n2|e|%s\n' "$TIMES" | refuse 'line 2 has fewer cells'
}

test_sacct_names_what_it_cannot_read() {
    printf 'JobID           JobName      State\n------------ ---------- ----------\n' | refuse 'sacct -P'
    printf 'JobID|JobName|State\n1|a|FAILED\n' | refuse 'no Start column'
    printf 'JobID|Start|End\n1|10:00:00|11:00:00\n' | refuse SLURM_TIME_FORMAT
}

test_sacct_binds_other_columns() {
    printf 'JobID|Account|Start|End\n1|physics|%s\n' "$TIMES" | dump - --column user=Account
    expect_intervals Job 'physics Job 3600000000'
}

# ---- strace

test_strace_summaries_and_whole_seconds() {
    dump strace-summary-columns.txt
    expect_values 'System call' brk
    dump strace-whole-seconds.txt
    expect_equal "$(awk '$4 == "interval" { print $1 }' stdout | paste -s -d ' ' -)" '0 1000000000'
    tail -n +2 "$CASES/strace-summary-columns.txt" | refuse 'strace -c'
    printf '70    brk(NULL) = 0x1000\n70    close(1) = 0\n' | refuse 'no time stamps'
}

test_strace_raw_numbers() {
    dump - <<'END'
7 1700000000.000000 clone(0x3d0f00, 0x7f00, 0, 0, 0) = 0x8 <0.000010>
8 1700000000.000100 [unconfined_u:unconfined_t:s0] read(0x3, 0x7f00, 0x20) = 0x10 <0.000010>
END
    expect_contains stdout '=16'
    travert convert input -o out.prv
    expect_contains out.prv ':1(2:1)'
}

# ---- ovni

test_ovni_hardware_counters() {
    dump ovni-hwc
    expect_contains stdout "$(printf 'PAPI_DP_OPS=6000\tPAPI_LST_INS=3000')"
    # 6000 FLOPs in 6 microseconds, and 3000 accesses of 8 bytes.
    expect_status 0 travert carm "$CASES/ovni-hwc" -d .
    expect_equal "$(awk 'NR > 1 && $4 > 0 { print $4 + 0 }' carm_gflops.csv carm_ai.csv | paste -s -d ' ' -)" '1 0.25'
}

# ---- Tables

test_times_of_day() {
    dump hhmm.csv
    expect_intervals Task 'w0 build 2700000000'
    expect_contains stderr 'taken as hours and minutes'
    expect_lacks stderr --time-unit
    dump hhmm.csv --set times=m:ss
    expect_intervals Task 'w0 build 45000000'
    printf 'name,start,end\na,10:30,45:30\n' | dump -
    expect_intervals Task 'Lane a 2100000000'
    expect_contains stderr 'taken as minutes and seconds'
    printf 'name,start,duration\na,2026-03-01 10:00,1:30\n' | dump - --set times=h:mm
    expect_intervals Task 'Lane a 5400000000'
    printf 'name,start,end\na,11:30 AM,1:15:00 PM\n' | dump -
    expect_intervals Task 'Lane a 6300000000'
}

test_day_numbers() {
    printf 'name,start,end\na,46023.4375,46023.4791666667\nb,46024,46025\n' | dump -
    expect_contains stderr '--set times=days'
    expect_status 0 travert dump input --set times=days
    expect_intervals Task 'Lane a 3600000000' 'Lane b 86400000000'
    expect_contains stdout 1767263400000000000 # 2026-01-01 10:30
    expect_lacks stderr --time-unit
}

test_the_unit_is_noted_only_where_it_applies() {
    for times in '2026-03-01,2026-03-02' '14.03.2026,15.03.2026' '5ms,1s' '1:00:00,2:00:00'; do
        printf 'name,start,end\na,%s\n' "$times" | dump -
        expect_lacks stderr --time-unit
    done
    printf 'name,start,duration\na,2026-03-01,5\n' | dump -
    expect_contains stderr 'times are taken as seconds'
    expect_lacks stderr days
    echo 'tdl 1; source text { } event e; record r { t: date; } on r { point e in 1 at t; }' >dates.tdl
    echo 2026-03-01 | dump - --tdl dates.tdl
    expect_lacks stderr --time-unit
}

test_readings_with_marks_between_thousands() {
    printf 'time,watts\n0,180.5\n1,"1,200"\n' | refuse 'without thousands separators'
    printf 'time;watts\n0;180,5\n1;1.200\n' | refuse 'without thousands separators'
    printf 'time;watts\n0;1,200\n' | dump -
    expect_contains stderr 'the comma is taken to stand before decimals'
}

test_a_near_miss_names_its_column() {
    dump job.csv
    expect_intervals Task 'w0 a 1000000'
    printf 'step,worker,start,end\na,w0,0,1\n' | refuse "the nearest is \`csv\`, but the header has no column for \`name\`"
    expect_status 0 travert dump input --column name=step
    printf 'when,sensor,watts\n0,a,1\n' | refuse "the nearest is \`series\`, but the header has no column for \`time\`"
}

test_other_files_are_no_tables() {
    for text in '{\n "time" : 1,\n "watts" : 2\n}' '[\n["id",\n"time",\n1,\n2]]' \
        'Notes\nThe time has come\nto talk of things'; do
        printf '%b\n' "$text" | refuse 'unknown format; name it'
    done
    need_feature sqlite
    printf 'SQLite format 3\0\020\0CREATE TABLE t (\nid,time,watts\n1,2,3\n' | refuse 'the database is cut short'
}

run_tests "$@"
