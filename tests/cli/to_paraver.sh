#!/bin/sh
# The Paraver writer, as a whole: its files, its resources, and Paraver traces through it.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

test_real_paraver_traces_keep_everything() {
    need_shared
    need_program python3
    for trace in "$SHARED"/paraver/data/*/*.prv*; do
        expect_status 0 travert convert "$trace" -o out.prv
        prv_audit.py same out.prv "$trace" || fail "$trace changed"
    done
}

test_a_paraver_trace_is_only_sorted() {
    cat >in.prv <<-EOF
		#Paraver (01/01/2024 at 10:00):9:1(2):1:2(1:1,1:1),1
		c:1:7:2:2:-1
		2:2:1:2:1:5:60000019:0:70:18446744073709551615
		1:0:1:1:1:3:3:1
		2:1:1:1:1:0:60000019:4:60000019:5
		1:1:1:1:1:0:2:40
	EOF
    expect_status 0 travert convert -v in.prv -o out.prv
    expect_contains stderr "1 empty states"
    expect_contains out.prv "):9000_ns:1(2):1:2(1:1,1:1),1"
    expect_equal "$(grep -v '^#' out.prv | sort | tr '\n' ' ')" "1:1:1:1:1:0:2000:40 \
2:1:1:1:1:0:60000019:4:60000019:5 2:2:1:2:1:5000:60000019:0:70:18446744073709551615 c:1:7:2:2:-1 "
}

test_an_edited_description_reads_edited_keywords() {
    make_prv in 2 3 >totals
    travert convert in.prv -o plain.prv
    travert tdl show paraver | sed 's/#Paraver/#Renamed/g; s/EVENT_TYPE/EVENT_KIND/g' >renamed.tdl
    sed 's/#Paraver/#Renamed/' in.prv >renamed.prv
    sed 's/EVENT_TYPE/EVENT_KIND/' in.pcf >renamed.pcf
    expect_status 0 travert convert --tdl renamed.tdl renamed.prv -o out.prv
    expect_same out.prv plain.prv
    expect_same out.pcf plain.pcf
    expect_contains out.pcf MPI_Sendrecv
    expect_status 1 travert convert --from paraver renamed.prv -o refused.prv
}

test_compressed_and_piped_output_is_the_same() {
    make_paje sorted 3 20 >in.trace
    travert convert in.trace -o plain.prv
    travert convert in.trace -o packed.prv.gz
    gzip -dc packed.prv.gz >unpacked
    expect_same unpacked plain.prv
    expect_same packed.pcf plain.pcf
    expect_same packed.mpi.cfg plain.mpi.cfg

    expect_status 0 travert convert --to paraver --pcf-out labels --row-out names in.trace
    expect_same stdout plain.prv
    expect_same labels plain.pcf
    expect_same names plain.row
    expect_error 0 --pcf-out travert convert --to paraver in.trace
}

# same_under_any_resources INPUT
same_under_any_resources() {
    travert convert "$1" --threads 1 -o one.prv
    travert convert "$1" --threads 4 --memory 16M -o many.prv
    for suffix in prv pcf row; do
        expect_same "one.$suffix" "many.$suffix"
    done
}

test_awkward_orders_do_not_depend_on_resources() {
    for order in sorted by-thread open-state open-message; do
        make_paje $order 8 6000 >in.trace
        same_under_any_resources in.trace
        # 8 ranks compute for 50 us and are outside MPI for 10 us more, but not after the last receive.
        running=$(awk -F: '$1 == 1 && $8 == 1 && $7 - $6 >= 50000 { n++ } END { print n }' one.prv)
        expect_equal "$running" 48000
        cp one.prv "$order.prv"
    done
    expect_same sorted.prv by-thread.prv
    expect_equal "$(grep -c '^3:' open-message.prv)" 48001
}

test_counters_do_not_depend_on_resources() {
    make_prv in 16 1500 >totals
    same_under_any_resources in.prv
}

test_an_archive_does_not_depend_on_resources() {
    need_feature otf2
    make_otf2 archive 8 400 >totals
    same_under_any_resources archive
}

run_tests "$@"
