#!/bin/sh
# Traces of awkward shapes give the right result, in memory and output that are in proportion to them.
# `make bench-shapes` times them.
. "$(dirname "$0")/harness.sh"

# peak_kilobytes COMMAND...
peak_kilobytes() {
    python3 -c 'import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)' "$@"
}

# expect_cost SHAPE BYTES: each of 100,000 further items takes at most so much memory to convert.
expect_cost() {
    need_no_sanitizer
    need_program python3
    awkward_trace.py "$1" 25000 >small.paje
    awkward_trace.py "$1" 125000 >large.paje
    small=$(peak_kilobytes travert convert small.paje -o out.prv --threads 1 --memory 16M)
    large=$(peak_kilobytes travert convert large.paje -o out.prv --threads 1 --memory 16M)
    [ $(((large - small) * 1024 / 100000)) -le "$2" ] || fail "$1: $small KB, then $large KB"
}

test_a_label_costs_little() {
    expect_cost labels 512
    expect_equal "$(grep -c ' task_124999$' out.pcf)" 2
}

test_a_container_costs_little() {
    expect_cost containers 1000 # at this size, caches and buffers still grow
    expect_contains out.row "LEVEL THREAD SIZE 125000"
}

test_late_messages_find_their_partners_in_any_memory() {
    need_program python3
    for shape in late_receives all_to_all; do
        awkward_trace.py $shape 40000 >in.paje
        awk '{ time = sprintf("%.0f", $2 * 1e9); rank = substr($6, 2) + 1 }
            $1 == "StartLink" { sent[$7] = rank " " time } $1 == "EndLink" { print sent[$7], rank, time }' in.paje | sort >expected
        for memory in 1M 16M 256M; do
            travert convert in.paje -o out.prv --memory $memory
            awk -F: '$1 == 3 { print $4, $6, $10, $12 }' out.prv | sort >found
            expect_same found expected
        done
    done
}

# With all of them open, the activity is that of the first type.
test_many_state_types_each_get_their_time() {
    need_program python3
    awkward_trace.py state_types 4000 | travert stats --csv >stats.csv
    expect_equal "$(grep -c '^state,type[0-9]*,f,,,1,500,500,' stats.csv)" 4000
    expect_contains stats.csv "activity,,unclassified,,,4000,,2000000,"
    awkward_trace.py open_types 4000 | travert stats --csv >stats.csv
    expect_contains stats.csv "activity,,unclassified,,,4,,$(((8000 + 7998 + 7996 + 7994) * 1000)),"
}

# expect_region_times TRACE: `expected` has each region's name and nanoseconds.
expect_region_times() {
    travert stats --csv "$1" 2>/dev/null | awk -F, '$1 == "state" && $3 ~ /^f/ && $2 != "State" { print $3, $7 }' | sort -u >found
    expect_same found expected
}

expect_small_and_right() {
    expect_region_times "$1"
    for suffix in prv paje; do
        travert convert "$1" -o out.$suffix 2>/dev/null
        [ "$(wc -c <out.$suffix)" -lt 5000000 ] || fail "$1 gives $(wc -c <out.$suffix) bytes"
        expect_region_times out.$suffix
    done
}

test_crossed_regions_keep_their_times_in_little_output() {
    need_feature otf2
    need_program otf2-print
    for shape in fifo window shuffled; do
        awkward_otf2 $shape $shape 3000
        otf2-print $shape/traces.otf2 2>/dev/null | tr -d '"' |
            awk '$1 == "ENTER" { since[$5] = $3 } $1 == "LEAVE" { print $5, ($3 - since[$5]) * 1000 }' | sort >expected
        expect_equal "$(wc -l <expected)" 3000
        expect_small_and_right $shape
    done
}

test_crossed_intervals_keep_their_times_and_counts() {
    awk 'BEGIN {
        print "# travert text 2\n#00000001\tcounter\tflops"
        for (i = 0; i < 3000; i++) {
            end = 3000 + i * 1237 % 3000
            printf "%d\tp\t00\tinterval\tS\tf%d\t%d\tflops=%d\n", i, i, end, end
            print "f" i, end - i | "sort >expected"
        }
        print "#end"
    }' >in.txt
    expect_small_and_right in.txt
    # Each count is the time of its interval's end, where it stands.
    awk -F: '$1 == 2 { for (i = 7; i < NF; i += 2) if ($i > 40000000 && $6 && $(i + 1) == $6) n++ } END { print n }' out.prv >count
    expect_equal "$(cat count)" 3000
}

test_states_that_are_never_left_have_a_limit() {
    need_program python3
    awkward_trace.py never_left 1100000 | travert convert -o in.tvs
    expect_error 1 "are they ever left? If so, raise --memory" travert cut in.tvs --begin 99% -o out.tvs
    expect_error 1 "more than 1048576 states are open at once" travert stats in.tvs
    expect_status 0 travert stats in.tvs --memory 512M
}

# activities: the sums of the tables on standard input.
activities() {
    awk -F, '$1 == "activity" { sums[$3 " " $4] += $8 } END { for (key in sums) printf "%s %.0f\n", key, sums[key] }' | sort
}

expect_activities_to_add_up() {
    travert stats --csv --per-container "$1" 2>/dev/null | activities >whole
    for begin in 0 25 50 75; do
        travert cut "$1" --begin $begin% --end $((begin + 25))% | travert stats --csv --per-container
    done 2>/dev/null | activities >parts
    expect_same whole parts
}

# Thread b has a record long before it is created, and lives from then on.
test_idle_time_adds_up_over_cuts() {
    for early in '0 b 00 sample load=1' '10 b 00 point mark - 1' '30 b 00 point mark - 1'; do
        tr ' ' '\t' <<END | sed 's/^#.travert.*/# travert text 2/' >in.txt
# travert text 2
#00000001 state S priority=1
#00000002 gauge load
0 a 00 push S f
$early
60 b 00 create
70 b 00 push S f
80 b 00 pop S f
100 a 00 pop S f
#end
END
        expect_activities_to_add_up in.txt
        expect_contains whole "idle b $((90 - ${early%% *}))"
    done
    printf '#Paraver (01/01/2024 at 00:00):100_ns:1(1):1:2(1:1,1:1)\n1:1:1:1:1:0:100:1\n1:1:1:2:1:0:10:1\n' >in.prv
    expect_activities_to_add_up in.prv
    expect_contains whole "idle THREAD 1.2.1 90"
}

test_idle_time_of_real_traces_adds_up_over_cuts() {
    need_shared
    expect_activities_to_add_up "$SHARED/paje/data/starpu-poti.trace"
    expect_activities_to_add_up "$SHARED/paraver/data/dimemas-sendrecv/sendrecv-dimemas.prv"
}

run_tests "$@"
