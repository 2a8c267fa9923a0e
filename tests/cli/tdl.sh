#!/bin/sh
# The tdl commands, how descriptions are found, and the examples of the manual.
. "$(dirname "$0")/harness.sh"

write_steps() {
    cat >"$1" <<'END'
tdl 1;
format steps "Steps";
detect starts "STEPS";
source text { skip 1; }
clock microseconds;
state step "Step";
record row { who: name; what: name; from: time; to: time; }
on row { interval step = what in lanes(who) from from to to; }
END
    printf 'STEPS\nw a 0 10\nw b 5 20\nw c 10 12\n' >steps.log
}

totals() {
    prv_audit.py totals "$1" | tr '\t\n' ' ;'
}

test_shipped_descriptions_pass_their_examples() {
    need_feature pcre2
    travert tdl list | awk '$2 == "built" { print $1 }' >names
    expect_contains names paraver
    xargs travert tdl check <names
}

test_the_references_examples_hold() {
    need_feature pcre2
    awk '/^tdl 1;/ { file = "example" ++count ".tdl" } /^\.Ed/ { file = "" }
        file { gsub(/\\e/, "\\"); print >file }' "$SOURCE/man/travert-tdl.5"
    expect_status 0 travert tdl check example*.tdl
    expect_equal "$(grep -c '1 example holds' stdout)" 5
}

test_the_commands_examples_run() {
    sed -n '/^\.Sh EXAMPLES/,$ { /^\.Bd/,/^\.Ed/ { /^\./!p; }; }' "$SOURCE/man/travert-tdl.1" | sed 's/\\e/\\/g' >examples.sh
    expect_status 0 sh -e examples.sh
    expect_equal "$(totals tasks.prv)" "fft 1 2000000000;io 1 2000000000;"
}

test_the_tutorial_runs_and_prints_what_it_shows() {
    need_feature pcre2
    for kind in sh text; do
        awk -v start="\`\`\`$kind" '/^```/ { inside = $0 == start; next } inside' "$SOURCE/docs/tutorial.md" >"blocks.$kind"
    done
    expect_status 0 sh -e blocks.sh
    while IFS= read -r line; do expect_contains stdout "$line"; done <blocks.text
    expect_equal "$(totals run.prv)" "fft 1 1000000;gemm 1 512000;"
    expect_equal "$(totals tasks.prv)" "fft 2 2500000;gemm 1 3250000;"
    prv_audit.py check solver.prv
    expect_contains solver.html 'class="slices"'
}

test_a_failed_example_is_an_error() {
    write_steps steps.tdl
    printf '%s\n' 'example "\nw a 1 2" gives 2 intervals;' 'example "\nw a 2 1" fails "something else";' >>steps.tdl
    expect_error 1 "steps.tdl:9:27: the example gives 1 interval" travert tdl check steps.tdl
    expect_contains stderr "steps.tdl:10:1: this example fails: example:2: the interval ends before it starts"
}

# shellcheck disable=SC2031 # The harness sets it for each test.
test_descriptions_are_found_by_name_content_and_place() {
    mkdir -p mine "$XDG_DATA_HOME/travert/tdl"
    write_steps mine/steps.tdl
    expect_error 1 "unknown format" travert convert steps.log -o out.prv
    TRAVERT_TDL_PATH=absent:mine travert convert --from steps steps.log -o named.prv
    mv mine/steps.tdl "$XDG_DATA_HOME/travert/tdl/other-name.tdl"
    echo broken >"$XDG_DATA_HOME/travert/tdl/broken.tdl"
    gzip <steps.log | travert convert -o detected.prv
    grep -v detect "$XDG_DATA_HOME/travert/tdl/other-name.tdl" >steps.log.tdl
    rm -r "$XDG_DATA_HOME"
    travert convert steps.log -o beside.prv
    expect_same named.prv detected.prv
    expect_same named.prv beside.prv
    expect_error 2 "did you mean \`paje\`?" travert convert --from pjae steps.log -o out.prv
}

test_overlapping_intervals_get_the_fewest_lanes() {
    write_steps steps.log.tdl
    travert convert steps.log -o out.prv
    expect_equal "$(sed '1,/LEVEL THREAD/d' out.row | tr '\n' ,)" "w,w #2,"
    expect_equal "$(totals out.prv)" "a 1 10000;b 1 15000;c 1 2000;"
}

test_keep_going_skips_and_counts_malformed_lines() {
    write_steps steps.log.tdl
    printf 'w d x 1\nw e 30 29\nw f 30 31\n' >>steps.log
    expect_error 1 'is "x", not a time (steps.log.tdl:7)' travert convert steps.log -o out.prv
    expect_contains stderr "steps.log:5: in record"
    expect_absent out.prv
    expect_error 0 "2 malformed records are skipped" travert convert --keep-going steps.log -o out.prv
    expect_equal "$(totals out.prv)" "a 1 10000;b 1 15000;c 1 2000;f 1 1000;"
}

# Quoted line ends and the last line's number must survive the cuts between chunks.
test_long_tables_are_cut_only_between_records() {
    need_feature pcre2
    awk 'BEGIN { print "name,start,end,resource"
        for (i = 0; i < 30000; i++) printf "\"job\n%d\",%d,%d.5,r\n", i % 3, i, i }' >long.csv
    for threads in 1 3; do travert convert --threads $threads long.csv -o "out$threads.prv"; done
    expect_same out1.prv out3.prv
    expect_equal "$(totals out3.prv)" "job 0 10000 5000000000000;job 1 10000 5000000000000;job 2 10000 5000000000000;"
    echo "bad,x,1,r" >>long.csv
    expect_error 1 "long.csv:60002:" travert convert long.csv -o out.prv
}

test_a_list_of_other_cells_takes_no_column() {
    printf 'time,x\n1,2\n' >series.csv
    expect_error 2 "names no field" travert dump --from series --column readings=x series.csv
}

test_a_folder_is_merged_by_time_with_its_side_files() {
    mkdir -p trace/a trace/b
    printf '\001\001\003\002' >trace/a/t.bin
    printf '\002\001' | gzip >trace/b/t.bin.gz
    echo '{"ids": [{"tid": 7}]}' >trace/a/about.json
    printf '1 one\n2 two\n' >trace/all.names
    cat >trace.tdl <<'END'
tdl 1;
source names text { files "*.names"; }
record label { code: int; text: name; }
source binary { files "**/t.bin"; repeat { at: u8 time; code: u8; point mark = code in who at at; } }
event mark;
var who;
on label { value(mark, code).label = text; }
on file { who = json("about.json", "ids.0.tid") ?? file.name; }
END
    travert dump trace >dump.txt
    expect_equal "$(grep -w point dump.txt | grep -oE '\b(7|t.bin.gz|one|two)\b' | tr '\n' ' ')" "7 one t.bin.gz one 7 two "
}

test_guess_drafts_working_descriptions() {
    printf 'Results;;;;\nWorker;Task Name;Start (ms);Elapsed [us];flops\n' >table.csv
    printf 'w0;"a;b";1,5;750;NA\nw1;c;1;3000;3\n' >>table.csv
    printf '0.1 3 enter main\n0.2 3 enter f\n0.3 3 exit f\n0.45 3 exit main\n' >edges.log
    printf 'x\t1.5\t2.5\ny\t2.5\t4.5\nx\t5\t5.5\n' >bare.tsv
    for file in table.csv edges.log bare.tsv; do
        travert tdl guess $file >draft.tdl
        travert convert --tdl draft.tdl $file -o $file.prv
    done
    expect_contains table.csv.row w1
    expect_equal "$(totals table.csv.prv)" "a;b 1 750000;c 1 3000000;"
    expect_equal "$(totals edges.log.prv)" "f 1 100000000;main 1 350000000;"
    expect_equal "$(totals bare.tsv.prv)" "x 2 1500000000;y 1 2000000000;"
    echo "just some words" >prose.txt
    expect_error 1 prose.txt travert tdl guess prose.txt
}

run_tests "$@"
