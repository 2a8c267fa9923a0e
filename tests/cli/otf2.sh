#!/bin/sh
# Real and generated OTF2 archives, judged by otf2-print.
. "$(dirname "$0")/harness.sh"
. "$(dirname "$0")/otf2_helpers.sh"

audit() {
    echo "$1"
    expect_status 0 travert convert -v "$1" -o out.prv
    prv_audit.py otf2 out.prv "$1"
    otf2_audit.py judge out.prv "$1" stderr
}

test_real_archives_agree_with_otf2_print() {
    need_otf2
    real_anchors >anchors
    while read -r anchor; do audit "$anchor"; done <anchors
}

test_a_generated_archive_keeps_its_totals() {
    need_otf2
    make_otf2 run 5 3 >totals
    audit run/traces.otf2
    otf2_audit.py show out.prv >shown
    expect_equal "$(grep -c ^message shown)" "$(sed -n 's/^messages\t//p' totals)"
    counter=MEM_INST_RETIRED:ALL_LOADS
    expect_equal "$(awk -v name=$counter '$4 == name { sum += $6 } END { print sum }' shown)" \
        "$(sed -n "s/^$counter\t//p" totals)"
}

test_an_archive_that_lacks_files_gives_the_rest() {
    need_otf2
    need_shared
    ln -s "$SHARED/otf2/data/lo2s-system-partial" run
    convert_archive
    expect_contains stderr "their files are missing"
    entries=$(sed -n 's/^CALLING_CONTEXT_ENTER\t//p' run/COUNTS.tsv)
    expect_equal "$(prv_audit.py totals run.prv | grep -v '^Main thread' | awk -F '\t' '{ n += $2 } END { print n }')" "$entries"
}

test_the_efficiency_of_a_hybrid_run() {
    need_otf2
    need_shared
    travert convert "$SHARED/otf2/data/scorep7-mpi-openmp" -o out.prv
    percent=$(awk -F : '$1 == 1 { if ($8 == 1) sum += $7 - $6; if ($7 > end) end = $7 }
        END { printf "%.0f", 100 * sum / (16 * end) }' out.prv)
    expect_equal "$percent" 86
}

test_the_anchor_or_either_folder_will_do() {
    need_feature otf2
    make_otf2 "a run: 1" 2 1 >/dev/null
    travert convert "a run: 1/traces.otf2" -o anchor.prv
    travert convert "a run: 1/" -o folder.prv
    travert convert "a run: 1/traces" -o events.prv
    expect_same_trace anchor folder
    expect_same_trace anchor events
    cp "a run: 1/traces.otf2" "a run: 1/other.otf2"
    expect_error 1 "holds 2 OTF2 archives" travert convert "a run: 1" -o out.prv
    expect_error 1 "path" travert convert --from otf2 -o out.prv <"a run: 1/traces.otf2"
}

test_a_changed_rule_changes_the_output() {
    need_feature otf2
    make_otf2 run 2 1 >/dev/null
    travert tdl show otf2 >same.tdl
    sed 's/value(regions, label)/value(regions, upper(label))/' same.tdl >changed.tdl
    travert convert run -o shipped.prv
    travert convert run --tdl same.tdl -o same.prv
    travert convert run --tdl changed.tdl -o changed.prv
    expect_same_trace shipped same
    expect_contains changed.pcf KERNEL_VECTOR
    expect_lacks changed.pcf kernel_vector
}

test_threads_and_memory_change_nothing() {
    need_feature otf2
    make_otf2 run 6 300 >/dev/null
    travert convert run --threads 1 -o one.prv
    travert convert run --threads 4 -o four.prv
    travert convert run --threads 2 --memory 64M -o small.prv
    expect_same_trace one four
    expect_same_trace one small
}

test_many_locations_need_few_descriptors() {
    need_feature otf2
    make_otf2 run 300 1 >totals
    # shellcheck disable=SC3045 # every shell in use has -n
    ulimit -n 40
    travert convert run --threads 4 -o copy.otf2
    travert convert copy.otf2 -o out.prv
    expect_equal "$(grep -c '^3:' out.prv)" "$(sed -n 's/^messages\t//p' totals)"
}

test_shards_merge_into_the_whole() {
    need_feature otf2
    make_otf2 run 5 3 >/dev/null
    { echo run && real_anchors; } >anchors
    while read -r anchor; do
        echo "$anchor"
        travert convert "$anchor" -o whole.prv
        for shard in 0 1 2; do travert convert "$anchor" --shard $shard/3 -o $shard.tvs; done
        travert merge 0.tvs 1.tvs 2.tvs -o merged.prv
        expect_same_trace whole merged
    done <anchors
}

test_shards_run_under_open_mpi() {
    need_feature otf2
    need_program mpirun
    mpirun --version | grep -q 'Open MPI' || skip "mpirun is not Open MPI's"
    make_otf2 run 8 2 >/dev/null
    travert convert run -o whole.prv
    # shellcheck disable=SC2016 # each rank's shell expands them
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
        mpirun --host localhost:4 --oversubscribe --bind-to none --mca oob_tcp_if_include lo -n 4 sh -c \
        'travert convert run --shard $OMPI_COMM_WORLD_RANK/$OMPI_COMM_WORLD_SIZE -o part$OMPI_COMM_WORLD_RANK.tvs'
    travert merge part*.tvs -o merged.prv
    expect_same_trace whole merged
}

run_tests "$@"
