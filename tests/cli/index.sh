#!/bin/sh
# Cuts that do not read everything: by a stored stream's index, and of a sorted .prv.
. "$(dirname "$0")/harness.sh"

test_the_index_changes_no_cut() {
    need_program python3
    check_index.py 1 time
    check_index.py 2 thread
    check_index.py 3 shuffled
}

# spoil FILE OFFSET
spoil() {
    printf 'xxxx' | dd of="$1" bs=1 seek="$2" conv=notrunc 2>/dev/null
}

test_only_the_span_is_read() {
    make_prv run 8 3000 >/dev/null
    travert convert run.prv -o run.tvs
    travert cut -q run.prv --begin 90% --end 91% -o wanted.prv
    cp run.tvs spoilt.tvs
    spoil spoilt.tvs 500000
    expect_error 1 'a frame is damaged' travert info spoilt.tvs
    travert cut -q spoilt.tvs --begin 90% --end 91% -o cut.prv
    expect_same cut.prv wanted.prv
    travert cut -q --begin 90% --end 91% -o cut.prv <spoilt.tvs
    expect_same cut.prv wanted.prv
    expect_error 1 'a frame is damaged' travert cut spoilt.tvs --end 50% -o cut.prv
}

test_the_view_reads_only_its_span() {
    make_prv run 8 3000 >/dev/null
    travert convert run.prv -o run.tvs
    spoil run.tvs 500000
    expect_error 1 'a frame is damaged' travert view run.tvs --html whole.html
    expect_status 0 travert view run.tvs --begin 90% --end 91% --html span.html
    expect_contains stderr 'times count from --begin'
    expect_error 2 'must come after' travert view run.tvs --begin 9% --end 1% --html span.html
    expect_error 2 'does not go with' travert view run.tvs --begin 9% --window run.csv --html span.html
}

test_a_damaged_index_is_found() {
    make_prv run 8 3000 >/dev/null
    travert convert run.prv -o run.tvs
    cat run.tvs run.tvs >twice.tvs
    expect_error 1 'data follows' travert cut twice.tvs --end 1% -o cut.prv
    spoil run.tvs $(($(wc -c <run.tvs) - 40))
    expect_error 1 'a frame is damaged' travert cut run.tvs --end 1% -o cut.prv
    travert cut -q run.tvs --keep-going --end 1% -o cut.prv
    travert cut -q run.prv --end 1% -o wanted.prv
    expect_same cut.prv wanted.prv
}

test_a_pipe_gets_no_index() {
    make_prv run 8 3000 >/dev/null
    expect_equal "$(travert convert run.prv --to stream | tail -c 8 | od -An -tx1 | tr -d ' ')" 0000000000000000
}

test_a_sorted_trace_is_read_up_to_the_end_of_the_cut() {
    make_prv run 8 1000 >/dev/null
    cp run.pcf longer.pcf
    { cat run.prv && echo 'no record'; } >longer.prv
    expect_error 1 longer.prv: travert cut longer.prv --end 5% -o cut.prv
    for span in '--end 5%' '--begin 31% --end 33%' '--begin 1ms --end 2ms'; do
        # shellcheck disable=SC2086
        travert cut -q run.prv $span -o wanted.prv && travert cut -q longer.prv --sorted $span -o cut.prv
        expect_same cut.prv wanted.prv
        expect_same cut.pcf wanted.pcf
    done
}

test_a_sorted_cut_waits_for_its_share_of_a_late_reading() {
    awk 'BEGIN {
        print "#Paraver (x):100000_ns:0:1:2(1:0,1:0)\n2:0:1:2:1:0:42000050:0"
        for (time = 0; time < 100000; time++) {
            print "1:0:1:1:1:" time ":" time + 1 ":" 1 + time % 2
            if (time == 80000) print "2:0:1:2:1:80000:42000050:1600"
        }
    }' >run.prv
    travert cut run.prv --sorted --end 10% -o cut.prv
    expect_contains cut.prv ':10000:42000050:200'
}

test_a_trace_that_is_not_sorted_is_read_whole() {
    make_prv run 8 1000 >/dev/null
    { grep -v '^[123]:' run.prv && grep '^[123]:' run.prv | sort -s -t : -n -k 4,4; } >threads.prv
    sed -n '/^1:/{p;q}' run.prv >first
    sed '100r first' threads.prv >late.prv
    cp run.pcf late.pcf
    travert cut -q late.prv --end 50% -o wanted.prv
    expect_status 0 travert cut late.prv --sorted --end 50% -o cut.prv
    expect_contains stderr 'its records are not in order of time'
    expect_same cut.prv wanted.prv
}

run_tests "$@"
