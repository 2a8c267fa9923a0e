#!/bin/sh
# A full disk, a closed pipe or a signal leaves earlier output whole, and inputs are never overwritten.
. "$(dirname "$0")/harness.sh"

suffixes() {
    echo prv prv.gz paje json tvs txt.zst
    if has_feature otf2; then echo otf2; fi
}

snapshot() {
    find out | sort
    find out -type f -exec cksum {} + | sort
}

earlier_output() {
    rm -rf out
    mkdir out
    make_paje sorted 2 1 | travert convert -o "out/run.$1" 2>/dev/null
    snapshot >before
}

expect_earlier_output() {
    snapshot >after
    expect_same before after
}

expect_one_error() {
    expect_error 1 "$@"
    expect_equal "$(grep -c '^travert: ' stderr)" 1
}

# with_small_files COMMAND...: writes past a few kilobytes fail, as on a full disk.
with_small_files() {
    (ulimit -f 8 && exec "$@")
}

test_a_full_disk_keeps_earlier_output() {
    make_paje sorted 4 500 >in.paje
    for suffix in $(suffixes); do
        earlier_output "$suffix"
        [ "$suffix" != otf2 ] || allow_leaks
        expect_one_error "too large" with_small_files travert convert in.paje -o "out/run.$suffix"
        expect_earlier_output
    done
}

# Each writer fails at its first flush, half-way and in its last block. libotf2 flushes every 4 MB.
test_a_disk_that_fills_late_keeps_earlier_output() {
    make_paje sorted 2 60000 | travert convert -o in.tvs
    for suffix in txt $(suffixes); do
        rm -rf whole && mkdir whole
        travert convert in.tvs -o "whole/run.$suffix" 2>/dev/null
        bytes=$(find whole -type f -exec wc -c {} \; | sort -n | awk '{ largest = $1 } END { print largest }')
        [ "$suffix" != otf2 ] || [ "$bytes" -gt 4500000 ] || fail "libotf2 would not flush $bytes bytes"
        earlier_output "$suffix"
        [ "$suffix" != otf2 ] || allow_leaks
        for blocks in 8 $((bytes / 1024)) $(((bytes - 1) / 512)); do
            expect_one_error "too large" sh -c "ulimit -f $blocks && exec travert convert in.tvs --memory 4G -o out/run.$suffix"
            expect_earlier_output
        done
    done
}

test_a_disk_that_fills_with_definitions_keeps_an_earlier_archive() {
    need_feature otf2
    awk 'BEGIN { print "# travert text 2"; for (i = 0; i < 5000; i++) printf "%d\tp\t00\tset\tS\t%01000d\n", i, i; print "#end" }' >in.txt
    earlier_output otf2
    allow_leaks
    expect_one_error "out/run.otf2: cannot write" sh -c "ulimit -f 2000 && exec travert convert in.txt -o out/run.otf2"
    expect_earlier_output
}

test_a_full_standard_output_is_an_error() {
    [ -w /dev/full ] || skip "there is no /dev/full"
    make_paje sorted 2 1 >in.paje
    for command in "convert in.paje" "convert in.paje --to paraver" "dump in.paje" "info in.paje" --help; do
        expect_one_error "standard output: cannot write: No space" sh -c "travert $command >/dev/full"
    done
}

test_closed_standard_streams_harm_no_file() {
    make_paje sorted 2 1 >in.paje
    travert convert in.paje -o open.prv
    travert convert in.paje -o closed.prv <&- >&- 2>&-
    expect_same open.prv closed.prv
    expect_one_error "standard output: cannot write" sh -c "travert convert in.paje >&-"
}

test_a_missing_tmpdir_is_named() {
    make_paje by-thread 4 5000 >in.paje
    expect_one_error "absent: cannot create a scratch file" \
        env TMPDIR=absent travert convert in.paje --memory 1M --to paraver
    TMPDIR=absent travert convert in.paje --memory 1M -o beside.prv
}

test_bad_input_keeps_earlier_output() {
    make_paje sorted 4 500 >in.paje
    echo "12 soon 2 1 6" >>in.paje
    for suffix in $(suffixes); do
        earlier_output "$suffix"
        expect_one_error "in.paje:$(wc -l <in.paje):" travert convert in.paje -o "out/run.$suffix"
        expect_earlier_output
    done
}

test_an_unknown_format_is_refused() {
    mkdir out
    echo "Dear diary" >in
    expect_one_error "in: " travert convert in -o out/run.prv
    expect_one_error "standard input: " travert convert -o out/run.prv
    expect_equal "$(ls -A out)" ""
}

test_a_bad_output_is_refused_before_reading() {
    mkdir folder.prv
    expect_one_error "absent/run.prv: cannot create" travert convert no-input -o absent/run.prv
    expect_one_error "is a folder" travert convert no-input -o folder.prv
}

# signal_half_way SIGNAL SUFFIX. A shell's background jobs ignore SIGINT, so Python starts this one.
signal_half_way() {
    python3 - "$@" <<'END'
import signal, subprocess, sys
number = signal.Signals["SIG" + sys.argv[1]]
child = subprocess.Popen(["travert", "convert", "-o", "out/run." + sys.argv[2]], stdin=subprocess.PIPE,
                         preexec_fn=lambda: number == signal.SIGKILL or signal.signal(number, signal.SIG_DFL))
subprocess.run(["make_paje", "sorted", "4", "4000"], stdout=child.stdin, check=True)
child.send_signal(number)
assert child.wait(60) == -number
END
}

test_an_interrupt_leaves_nothing() {
    for suffix in $(suffixes); do
        earlier_output "$suffix"
        expect_status 0 signal_half_way INT "$suffix"
        expect_equal "$(cat stderr)" ""
        expect_earlier_output
    done
    signal_half_way TERM "$suffix"
    signal_half_way HUP "$suffix"
    expect_earlier_output
}

test_a_kill_keeps_earlier_output() {
    for suffix in prv tvs; do
        earlier_output $suffix
        signal_half_way KILL $suffix
        rm -f out/.travert-* # left where the file system has no unnamed files
        expect_earlier_output
    done
}

# fault_at_rename NUMBER FAULT: replaces out/run.prv, with strace's FAULT at that rename.
fault_at_rename() {
    strace -o calls -e trace=/^rename -e inject="/^rename:$2:when=$1" travert convert in.paje -o out/run.prv
}

prepare_renames() {
    need_no_sanitizer
    strace -o calls true || skip "strace cannot run here"
    make_paje sorted 3 1 >in.paje
    earlier_output prv
    cp -R out earlier
    fault_at_rename 1000 error=EIO
    renames=$(seq "$(grep -c '^rename' calls)")
    rm -r out
}

test_a_failed_rename_puts_earlier_output_back() {
    prepare_renames
    cp -R earlier out
    for rename in $renames; do
        expect_one_error "Input/output error" fault_at_rename "$rename" error=EIO
        expect_earlier_output
    done
}

test_a_kill_among_the_renames_mixes_no_runs() {
    prepare_renames
    for rename in $renames; do
        cp -R earlier out
        expect_status 137 fault_at_rename "$rename" signal=KILL
        if [ -e out/run.prv ]; then
            for suffix in prv pcf row; do expect_same out/run.$suffix earlier/run.$suffix; done
        fi
        rm -r out
    done
}

# The first run pauses between two of its renames, and the second comes meanwhile.
test_two_runs_on_one_name_mix_no_files() {
    need_no_sanitizer
    strace -o calls true || skip "strace cannot run here"
    make_paje sorted 2 1 >first.paje
    make_paje open-state 3 1 >second.paje
    for suffix in prv $(suffixes | grep otf2); do
        rm -rf out alone && mkdir out alone
        travert convert second.paje -o "alone/run.$suffix" 2>/dev/null
        : >calls
        strace -o calls -e trace=/^rename -e inject=/^rename:delay_enter=300000:when=2 \
            travert convert first.paje -o "out/run.$suffix" 2>/dev/null &
        while kill -0 $! 2>/dev/null && ! grep -q '^rename.*= 0' calls; do sleep 0.01; done
        travert convert second.paje -o "out/run.$suffix" 2>/dev/null
        wait $!
        diff -r alone out
    done
}

test_a_closed_pipe_ends_quietly() {
    mkdir out
    make_paje sorted 4 4000 >in.paje
    for options in "--to stream" "--to text" "--to paje" "--to paraver --pcf-out out/run.pcf"; do
        sh -c "travert convert in.paje $options 2>stderr; echo \$? >status" | head -c 1 >/dev/null
        expect_equal "$(kill -l "$(cat status)")" PIPE
        expect_equal "$(cat stderr)$(ls -A out)" ""
    done
}

test_inputs_are_never_overwritten() {
    mkdir out
    make_prv out/run 2 2 >/dev/null
    ln -s run.prv out/soft.prv
    ln out/run.prv out/hard.prv
    snapshot >before
    for name in run.prv ../out/run.prv soft.prv hard.prv run.prv.gz; do
        expect_one_error "is an input" travert convert out/run.prv -o "out/$name"
    done
    expect_one_error "is an input" sh -c "travert convert -o out/run.prv <out/run.prv"
    expect_one_error "is an input" sh -c "travert convert out/run.prv >>out/run.prv"
    expect_earlier_output
}

test_an_archive_is_never_overwritten() {
    need_feature otf2
    make_otf2 out 2 1 >/dev/null
    snapshot >before
    for name in traces.otf2 traces.def traces/100.evt; do
        expect_one_error "is an input" travert convert out --to stream -o "out/$name"
    done
    expect_one_error "is an input" travert convert out -o out/traces.otf2
    expect_earlier_output
}

test_odd_paths_and_locales_change_nothing() {
    mkdir "a b:c"
    make_paje sorted 2 3 | tee in.paje >"a b:c/é in.paje"
    travert convert in.paje -o plain.prv
    LC_ALL=de_DE.UTF-8 TZ=Asia/Tokyo travert convert "a b:c/é in.paje" -o "a b:c/é out.prv"
    for suffix in prv pcf row; do expect_same plain.$suffix "a b:c/é out.$suffix"; done
}

test_output_is_the_same_for_any_resources() {
    make_paje by-thread 4 4000 >in.paje
    for suffix in prv.gz tvs.zst; do
        travert convert in.paje -o one.$suffix --threads 1
        travert convert in.paje -o three.$suffix --threads 3 --memory 1M
        expect_same one.$suffix three.$suffix
    done
}

run_tests "$@"
