#!/bin/sh
# The text form and the stream carry a trace without loss, and the text survives the usual tools.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

RING=$SOURCE/examples/ring.paje

# same_paraver A B: two stems.
same_paraver() {
    for suffix in prv pcf row; do
        expect_same "$1.$suffix" "$2.$suffix"
    done
}

# Straight to Paraver, and by way of each form.
check_ways() {
    travert convert "$@" -o direct.prv
    travert convert "$@" -o way.tvs
    travert convert way.tvs -o stream.prv
    same_paraver stream direct
    travert dump way.tvs | travert convert -o text.prv
    same_paraver text direct
}

# These two files are never made anew: every later version must read them.
# Version 2 says the same in a few other words.
test_the_stored_samples_open() {
    sed 's/text 1$/text 2/; s/construct=/paradigm=openmp\toperation=/; s/number=60000019.*/&\tregions/
        s/verbatim.*/&\tcoded/' "$DATA/stored/version-1.txt" >version-1.txt
    cp "$DATA/stored/version-2.txt" .
    for version in 1 2; do
        travert dump "$DATA/stored/version-$version.tvs" >from-stream.txt
        expect_same from-stream.txt version-$version.txt
        travert dump --strict "$DATA/stored/version-$version.txt" >from-text.txt
        expect_same from-text.txt version-$version.txt
        travert convert "$DATA/stored/version-$version.txt" | travert dump >through-both.txt
        expect_same through-both.txt version-$version.txt
    done
}

test_the_description_passes_its_examples() {
    travert tdl check "$SOURCE/formats/text/text.tdl"
}

test_bundled_traces_come_through_unchanged() {
    check_ways "$RING"
    check_ways "$DATA/carm/tiny.prv"
}

test_real_paje_traces_come_through_unchanged() {
    need_shared
    for trace in "$SHARED"/paje/data/*.trace "$SHARED"/paje/data/generated/*.trace; do
        check_ways "$trace"
    done
}

test_real_otf2_archives_come_through_unchanged() {
    need_shared
    need_feature otf2
    for trace in "$SHARED"/otf2/data/*/*.otf2 "$SHARED"/otf2/data/generated/*/*.otf2; do
        check_ways "$trace"
    done
}

test_real_paraver_traces_come_through_unchanged() {
    need_shared
    for trace in "$SHARED"/paraver/data/*/*.prv*; do
        check_ways "$trace"
    done
}

test_real_traces_of_other_formats_come_through_unchanged() {
    need_shared
    need_feature pcre2
    for sample in alog:sam_hyp.16.log ftrace:surfaceflinger.txt litl:phases.litl ninja:build.ninja_log \
        ovni:phases sacct:phillips-quarter.log strace:phases.strace; do
        check_ways --from "${sample%:*}" "$SHARED/tdl/data/${sample%:*}/${sample#*:}"
    done
    check_ways --from perf-script "$SHARED/tdl/data/perf/phases.perf.txt"
}

test_neither_form_depends_on_threads_or_memory() {
    make_paje sorted 8 3000 >big.paje
    for format in stream text; do
        travert convert big.paje --to $format --threads 1 --memory 64M >one
        travert convert big.paje --to $format --threads 4 >four
        expect_same one four
    done
    gzip -c big.paje | travert dump >piped
    expect_same piped one
}

test_a_region_can_be_removed_with_grep() {
    travert convert "$RING" -o whole.prv
    prv_audit.py totals whole.prv >whole.totals
    expect_contains whole.totals MPI_Allreduce
    travert dump "$RING" | grep -v MPI_Allreduce | travert convert --strict -o rest.prv
    prv_audit.py check rest.prv
    prv_audit.py totals rest.prv | grep MPI_ >rest.totals
    grep MPI_ whole.totals | grep -v MPI_Allreduce >expected.totals
    expect_same rest.totals expected.totals
}

test_a_thread_can_be_removed_with_grep() {
    travert dump "$RING" | grep -v rank-3 | travert convert -o rest.prv
    prv_audit.py check rest.prv
    expect_lacks rest.row rank-3
    expect_equal "$(grep -c '^rank-' rest.row)" 7
}

test_lines_alone_are_a_trace() {
    travert dump "$RING" | grep -v '^#' | grep MPI_Allreduce >some.txt
    expect_error 0 "closing line" travert convert some.txt -o some.prv
    prv_audit.py check some.prv
    expect_contains some.pcf MPI_Allreduce
}

test_a_missing_closing_line_is_a_warning() {
    travert dump "$RING" | head -n 200 >start.txt
    expect_error 0 "closing line" travert convert start.txt -o start.prv
    prv_audit.py check start.prv
    expect_error 1 "closing line" travert convert --strict start.txt -o strict.prv
    expect_absent strict.prv
}

test_sorted_text_is_the_same_trace() {
    travert convert "$RING" -o direct.prv
    for locale in C C.UTF-8; do
        travert dump "$RING" | tac | LC_ALL=$locale sort -n | travert convert --strict -o sorted.prv
        same_paraver sorted direct
    done
}

test_a_pop_that_ends_the_top_still_does() {
    printf '# travert text 1\n' >late.txt
    printf '%s\tt\t00\t%s\ts\t%s\n' 0 push outer 30 pop - 10 push inner 40 pop - >>late.txt
    travert dump late.txt | grep pop >pops.txt
    printf '%s\tt\t00\tpop\ts\t%s\t@top\n' 30 outer 40 inner >expected.txt
    expect_same pops.txt expected.txt
}

test_wrong_text_is_refused_with_its_line() {
    printf '# travert text 3\n' >later.txt
    expect_error 1 "version 3" travert dump later.txt
    printf '# travert text 1\n5\tt\t00\tsample\tcycles\n#end\n' >field.txt
    expect_error 1 "field.txt:2" travert dump field.txt
    expect_lacks stdout '#end'
}

run_tests "$@"
