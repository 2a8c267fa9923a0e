#!/bin/sh
# Several files as one trace, and text that is damaged or shrinks.
. "$(dirname "$0")/harness.sh"

CASES=$DATA/cases/tdl
RING=$SOURCE/examples/ring.paje

write_points() {
    echo "tdl 1; source text { $1 } clock ns; event e; record r { at: time; who: name; } on r { point e in who at at; }" >t.tdl
}

test_several_files_are_read_as_their_folder_is() {
    need_feature pcre2
    cp -r "$CASES/ranks.tdl" "$CASES/ranks" .
    chmod -R u+w ranks
    travert convert --tdl ranks.tdl ranks/*.log -o t.prv
    expect_equal "$(grep ^3: t.prv | cut -d: -f4,6,10,12,14)" 1:0:2:1000000000:4
    echo '3 enter a' | gzip >ranks/rank10.log.gz
    for command in "convert --to text" dump info "cut --end 2.5s --to text" "filter --where size>0 --to text" \
        "tdl explain ranks.tdl"; do
        # shellcheck disable=SC2086
        travert $command --tdl ranks.tdl ranks >folder
        # shellcheck disable=SC2086
        travert $command --tdl ranks.tdl ranks/rank10.log.gz ranks/rank1.log ranks/rank0.log ranks/rank1.log >files
        expect_same files folder
    done
    expect_status 0 travert check --tdl ranks.tdl ranks/*.log
    expect_error 1 "counter" travert carm --tdl ranks.tdl ranks/*.log
}

test_the_first_file_decides_the_format() {
    need_feature pcre2
    printf 'name,start,end,resource\na,5,6,x\n' >first.csv
    printf 'resource;start;end;name\ny;1;2;b\n' >second
    travert dump first.csv second >stdout
    expect_equal "$(awk -F'\t' '$4 == "interval" { print $2, $6 }' stdout | xargs)" "y b x a"
}

test_each_binary_file_has_its_side_file() {
    echo 'tdl 1; source names text { beside ".names"; } record label { code: int; text: name; }
        source binary { repeat { at: u8 time; code: u8; point e = code in file.name at at; } }
        event e; on label { value(e, code).label = text; }' >t.tdl
    printf '\002\001' >a.bin
    printf '\001\002' >b.bin
    echo 1 one >a.names
    echo 2 two >b.names
    travert dump --tdl t.tdl a.bin b.bin >stdout
    expect_equal "$(awk -F'\t' '$4 == "point" { print $2, $6 }' stdout | xargs)" "b.bin two a.bin one"
}

test_inputs_that_cannot_be_joined() {
    travert convert "$RING" -o ring.tvs
    expect_error 2 "travert merge" travert info ring.tvs ring.tvs
    expect_error 2 "standard input" travert info "$RING" -
    expect_error 1 absent travert info "$RING" absent
    write_points ""
    echo 1 a >a.txt
    echo 2 b >b.txt
    expect_error 1 b.txt travert convert --tdl t.tdl a.txt b.txt -o b.txt
    expect_equal "$(cat b.txt)" "2 b"
    need_feature otf2
    expect_error 2 "travert merge" travert info "$SOURCE/examples/kernels" "$SOURCE/examples/kernels"
}

# zero_page FILE PAGE
zero_page() {
    dd if=/dev/zero of="$1" bs=4096 seek="$2" count=1 conv=notrunc 2>/dev/null
}

test_a_page_of_zeros_is_a_fault() {
    # Lines have 16 bytes, so a page holds 256, and the next one is joined to it. Page 32 starts a chunk.
    for page in 3 31 32; do
        for options in "" "unmatched ignore;"; do
            write_points "$options"
            awk 'BEGIN { for (i = 0; i < 10000; i++) printf "%013d a\n", i }' >t.log
            zero_page t.log $page
            expect_error 1 "t.log:$((256 * page + 1)): the text has a run of zero bytes" travert dump --tdl t.tdl t.log
            expect_status 1 travert check --tdl t.tdl t.log
            expect_error 0 "1 malformed records are skipped" travert dump --keep-going --tdl t.tdl t.log
            expect_equal "$(grep -cw point stdout)" 9743
        done
    done
}

test_zeros_in_perf_script_text() {
    need_feature pcre2
    awk 'BEGIN { for (i = 1; i < 400; i++)
        printf "app 7 [000] %d.000001: 1000 cycles: \n\t 401000 spin+0x1 (/bin/app)\n\n", i }' >perf.txt
    expect_status 0 travert check perf.txt
    zero_page perf.txt 2
    expect_status 1 travert check perf.txt
    expect_contains stdout "zero bytes"
    expect_status 1 travert convert --strict perf.txt -o t.prv
}

test_keep_going_saves_all_before_a_tail_of_zeros() {
    travert convert "$RING" -o whole.prv
    { cat "$RING" && head -c 20000000 /dev/zero; } >t.paje
    expect_error 1 "zero bytes" travert convert t.paje -o t.prv
    expect_error 0 "zero bytes" travert convert --keep-going t.paje -o t.prv
    expect_same t.prv whole.prv
}

# The full pipe holds the reader up until the file has been cut, at the end of a line.
test_a_file_that_shrinks_is_a_fault() {
    write_points ""
    for option in --strict --keep-going; do
        awk 'BEGIN { for (i = 0; i < 200000; i++) printf "%013d a\n", i }' >t.log
        { travert dump $option --threads 1 --tdl t.tdl t.log 2>stderr || touch "failed$option"; } |
            { head -c 1 && dd if=/dev/null of=t.log bs=16 seek=150000 && cat; } >stdout 2>&1
        expect_contains stderr shrank
    done
    expect_equal "$(echo failed*)" failed--strict
}

run_tests "$@"
