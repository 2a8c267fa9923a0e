# shellcheck shell=sh
# For the tests of OTF2, after harness.sh.

need_otf2() {
    need_feature otf2
    need_program otf2-print python3
}

# Ours, and the third-party ones where they are at hand, but for the one that lacks files.
real_anchors() {
    for anchor in "$DATA"/otf2/*/*.otf2 "$SHARED"/otf2/data/*/*.otf2; do
        case $anchor in
        *partial*) ;;
        *) [ ! -f "$anchor" ] || echo "$anchor" ;;
        esac
    done
}

# The start of a script for script_otf2. Locations 0, 1 and 2 are the ranks of communicator 0, and
# 10 is a second thread of rank 0. A tick is a nanosecond.
three_ranks() {
    cat <<'END'
ClockProperties 1000000000 0 1000 -
SystemTreeNode 0 "host" "node" -
LocationGroup 0 "rank 0" process 0 -
LocationGroup 1 "rank 1" process 0 -
LocationGroup 2 "rank 2" process 0 -
Location 0 "main" cpu_thread 0 0
Location 1 "main" cpu_thread 0 1
Location 2 "main" cpu_thread 0 2
Location 10 "second" cpu_thread 0 0
Group 0 "" comm_locations mpi 0 3 0,1,2
Group 1 "" comm_group mpi 0 3 0,1,2
Comm 0 "world" 1 - 0
Region 0 "a" "" "" function compiler 0 "" 0 0
Region 1 "b" "" "" function compiler 0 "" 0 0
Region 2 "c" "" "" function compiler 0 "" 0 0
Region 3 "MPI_Send" "" "" point2point mpi 0 "" 0 0
Region 4 "MPI_Recv" "" "" point2point mpi 0 "" 0 0
Region 5 "MPI_Isend" "" "" point2point mpi 0 "" 0 0
Region 6 "MPI_Bcast" "" "" coll_one2all mpi 0 "" 0 0
END
}

# convert_archive [OPTION...]: run/ becomes run.prv, whose records are left in `shown`.
convert_archive() {
    expect_status 0 travert convert -v run -o run.prv "$@"
    prv_audit.py check run.prv
    otf2_audit.py show run.prv >shown
}

# convert_script [OPTION...]: the same for the script on standard input, after three_ranks.
convert_script() {
    { three_ranks && cat; } | script_otf2 run
    convert_archive "$@"
}

# expect_shown PATTERN: the lines that match are those on standard input.
expect_shown() {
    cat >expected
    grep -E -e "$1" shown >matched || true
    expect_same matched expected
}

# expect_same_trace NAME NAME: two Paraver traces.
expect_same_trace() {
    for suffix in prv pcf row; do
        expect_same "$1.$suffix" "$2.$suffix"
    done
}
