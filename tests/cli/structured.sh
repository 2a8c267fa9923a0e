#!/bin/sh
# JSON, XML and SQLite as sources. Expected values are worked out by hand, or are a generator's own totals.
# shellcheck disable=SC2016 # TDL and the messages have dollar signs and backquotes of their own.
. "$(dirname "$0")/harness.sh"

describe() {
    printf 'tdl 1; clock nanoseconds; state s;\n%s\n' "$1" >t.tdl
}

# records FILE [OPTION...]: what `tdl explain` shows of each record, without its place.
records() {
    travert tdl explain t.tdl "$@" >explained 2>stderr || fail "$(cat stderr)"
    sed -n '/^ /!s/^.*: //p' explained
}

# shown RECORD...
shown() {
    printf '%s\n' "$@"
}

database() {
    need_feature sqlite
    python3 -c 'import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.executescript(sys.argv[2]); db.close()' "$@"
}

TASKS='record task { name: text; start: time; end: time; } on task { interval s = name in 0 from start to end; }'

test_json_has_one_meaning_in_every_shape() {
    describe "source json { records \"tasks\", \".\"; } $TASKS"
    a='{"name": "a", "start": 1, "end": 2}' b='{"end": "4", "more": [{"name": 0}], "start": 3, "name": "b"}'
    for json in "{\"tasks\": [$a, $b]}" "[$a,$b]" "$a\n$b" "[\n$a\n$b\n]" "[$a,\n$b,\n" "[$a,\n$b" "[$a, null, $b,]" \
        "\0357\0273\0277$a\r\n\r\n$b\r\n" "$a,\n$b,\n" "[$a][$b]"; do
        printf '%b' "$json" >t.json
        expect_equal "$(records t.json)" "$(shown 'task name="a" start=0.000000001s end=0.000000002s' \
            'task name="b" start=0.000000003s end=0.000000004s')"
    done
}

test_json_values_are_exact() {
    describe 'source json { } record r { t: time in us; big: uint; d: decimal; word: text; flag: int; odd: any;
        list: any; n: decimal optional; id: text; h: hex; dotted: int at "a\\.b"; second: int at "p[1]"; } on r { }'
    printf '%s\t%s' '{"t": 1712345678901234.567, "big": 18446744073709551615, "d": 0.1, "flag": true, "odd": 5e0,
        "list": [], "n": NaN, "id": 12, "h": "0x1f", "a.b": 3, "p": [null, 9], "w\u006frd": "\u00e9\"' 'x"}' >t.json
    expect_equal "$(records t.json)" 'r t=1712345678.901234567s big=18446744073709551615 d=0.1 word="é"\tx" flag=1 odd=5 list=missing n=missing id="12" h=31 dotted=3 second=9'
}

test_constants_and_presence_choose_the_record() {
    describe 'source json { } record gpu { ph: text = "X"; stream: int at "args.stream", "stream"; }
        record host { ph: text = "X" or "Y"; } record levels { ph: text = "C"; unit: text at "args.unit"; all: others at "args"; }
        record rest { } on gpu, host, levels, rest { }'
    echo '[{"args": {"stream": 7}, "ph": "X", "stream": 1}, {"ph": "X", "stream": 1}, {"ph": "Y", "stream": 1}, {"ph": "X"},
        {"args": {"stream": 2, "unit": "W", "b": "x", "c": {}}, "ph": "C"}, {}]' >t.json
    expect_equal "$(records t.json)" "$(shown 'gpu ph="X" stream=7' 'gpu ph="X" stream=1' 'host ph="Y"' 'host ph="X"' \
        'levels ph="C" unit="W" all=[name="stream" value=2, name="b" value="x", name="c" value=missing]' rest)"
}

test_lists_tuples_and_trees() {
    describe 'source json { } record top at "." { grid: int repeated; hosts: repeated at "hosts.*" { id: text at "$key"; n: int; }
        cpus: repeated { _: text at "kind" = "cpu"; id: int; } }
        record pair at "pairs[]" { a: int at "[0]"; b: text at "[1]"; } record node at "**.calls" { f: text; } on top, pair, node { }'
    echo '{"pairs": [[1, "x"], [2, "y"]], "calls": [{"calls": [{"f": "inner"}], "f": "outer"}], "grid": [4, 5],
        "hosts": {"p": {"n": 1}, "q": {"n": 2}}, "cpus": [{"kind": "gpu"}, {"kind": "cpu", "id": 3}]}' >t.json
    expect_equal "$(records t.json)" "$(shown 'top grid=[4, 5] hosts=[id="p" n=1, id="q" n=2] cpus=[id=3]' \
        'pair a=1 b="x"' 'pair a=2 b="y"' 'node f="outer"' 'node f="inner"')"
}

# Enough records wait for the late values that they spill.
test_records_see_values_that_come_later() {
    describe 'source json { } record run at "runs" { base: time; rank: int; } record task at "runs[].tasks" { at: time; name: text; }
        on task { interval s = name in process(run.rank) from run.base + at for 1; }'
    python3 -c '
import json
tasks = lambda n: [{"at": 2 * i, "name": "task %d" % (i % 7)} for i in range(n)]
print(json.dumps({"runs": [{"tasks": tasks(n), "base": 1000 * n, "rank": n} for n in (3, 60000, 5)]}))' >t.json
    gzip -c t.json | travert convert --tdl t.tdl --memory 16M - -o t.prv
    expect_equal "$(awk -F: '$1 == 1 && $8 > 2 { n[$4]++; end[$4] = $7 } END { for (t = 1; t <= 3; t++) print n[t], end[t] }' t.prv | xargs)" \
        "3 5 5 2009 60000 60116999"
}

test_a_long_string_is_refused_only_if_it_is_wanted() {
    describe "source json { } $TASKS"
    python3 -c 'print("{\"log\": \"" + "ab\\n\\u0041" * 4000000 + "\", \"name\": \"a\", \"start\": 1, \"end\": 2}")' >t.json
    expect_status 0 travert info --tdl t.tdl t.json
    describe 'source json { } record r { log: text; }'
    expect_error 1 't.json:1: a value is larger than 16 MB' travert info --tdl t.tdl t.json
}

test_json_faults_have_their_place() {
    describe "source json { records \"tasks\"; } $TASKS"
    while IFS='|' read -r rest message; do
        printf '{"tasks": [{"name": "a", "start": 1, "end": 2},\n%b' "$rest" >t.json
        expect_error 1 "t.json:2: $message" travert convert --tdl t.tdl t.json -o t.prv
        expect_absent t.prv
    done <<'END'
{"name": "b", "start": "soon", "end": 2}]}|tasks[1]: `start` is "soon", not a time (t.tdl:2)
{"name": {}, "start": 1, "end": 2}]}|tasks[1]: `name` is an object, not text
{"name": "b", "end": 2}]}|tasks[1]: `start` is absent, and the field is not `optional`
{"name": "b", "start": 1e30, "end": 2}]}|tasks[1]: `start` is "1e30", which is too large
{"name": "b", "sta|tasks[1]: the JSON is cut short
|tasks: the JSON is cut short
{"name" "b"}]}|tasks[1]: expected `:`
{"name": "b\0\0\0"}]}|tasks[1]: a string has a control character
END
    python3 -c 'print("[" * 3000)' >t.json
    expect_error 1 'nested more than 2048 deep' travert info --tdl t.tdl t.json
    echo '{"task": [{}]}' >t.json
    expect_error 1 't.json has no records: nothing is at `tasks`' travert info --tdl t.tdl t.json
}

test_keep_going_resumes_at_the_next_json_record() {
    describe "source json { records \"tasks\", \".\"; } $TASKS"
    good='{"name": "a", "start": 1, "end": 2}'
    for json in "$good\n{\"name\": \"cut\n$good\nnonsense\n$good" "$good\n{\"name\":\n$good\n{\"name\": 1}\n$good" \
        "{\"tasks\": [\n $good,\n {\n  \"x\": [?\n  {}]\n },\n $good,\n $good,\n {]\n]}"; do
        printf '%b' "$json" >t.json
        expect_status 0 travert dump --keep-going --tdl t.tdl t.json
        expect_equal "$(grep -c interval stdout)" 3
        expect_contains stderr '2 malformed records are skipped'
    done
    printf '{"tasks": [%s, {"na' "$good" >t.json
    expect_status 0 travert dump --keep-going --tdl t.tdl t.json
    expect_equal "$(grep -c interval stdout)" 1
    expect_contains stderr 'read only up to the damage'
}

test_xml_has_attributes_elements_and_text() {
    need_feature xml
    describe 'source xml { } record log at "log" { host: text; } record task at "//task" { id: int; name: text; own: text at ".";
        tags: text repeated at "tag"; size: any optional at "io/@bytes"; } record other { kind: text at "$key"; } on log, task, other { }'
    printf '<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE log SYSTEM "log.dtd"><log xmlns:x="urn:x">
        <x:task id="1" name="a&amp;\351"> text <tag>p</tag><tag><![CDATA[<q>]]></tag><io bytes="8"/>
        <task><id>2</id><name> b </name></task></x:task><!-- c --><host>n1</host></log>' >t.xml
    expect_equal "$(records t.xml)" "$(shown 'log host="n1"' 'task id=1 name="a&é" own="text" tags=["p", "<q>"] size=8' \
        'task id=2 name="b" own="" tags=[] size=missing' 'other kind="host"')"
}

test_xml_faults_have_their_place() {
    need_feature xml
    describe "source xml { } $TASKS"
    { echo '<log>' && yes '<task name="a" start="1" end="2"/>' | head -n 70000; } >start.xml
    while IFS='|' read -r rest message; do
        { cat start.xml && printf '%s' "$rest"; } >t.xml
        expect_error 1 "t.xml:70002: $message" travert info --tdl t.tdl t.xml
    done <<'END'
<task name="a" start="x" end="2"/></log>|log/task: `start` is "x", not a time
<task></log>|log/task: Opening and ending tag mismatch
<task name="a|log: the XML is cut short
END
    expect_status 0 travert dump --keep-going --tdl t.tdl t.xml
    expect_equal "$(grep -c interval stdout)" 70000
    echo private >private.txt
    echo '<!DOCTYPE log [<!ENTITY e SYSTEM "private.txt">]><log><task start="1" end="2"><name>&e;</name></task></log>' >t.xml
    expect_error 1 't.xml:1: entity declarations are not accepted' travert dump --tdl t.tdl t.xml
    yes '<a>' | head -n 300 >t.xml
    expect_error 1 't.xml:257: a/a: elements are nested more than 256 deep' travert dump --tdl t.tdl t.xml
}

test_sqlite_has_optional_tables_and_columns() {
    database 'a b?%.db' 'create table Tasks (Name, stop, load, extra); insert into Tasks values (7, 9223372036854775807, 0.1, null), ("b", 2, null, 5)'
    describe 'source sqlite { } detect table "tasks";
        record absent from "gone" optional { a: int; } record tasks { name: text; end: int column "end", "stop"; new: int optional; more: others; }
        record total from "select a from gone", "select count(*) as n from tasks;" { n: int; } on tasks, total { }'
    expected=$(shown 'tasks name="7" end=9223372036854775807 new=missing more=[name="load" value=0.1]' \
        'tasks name="b" end=2 new=missing more=[name="extra" value=5]' 'total n=2')
    expect_equal "$(records 'a b?%.db')" "$expected"
    expect_contains explained 'a b?%.db: tasks, row 2: tasks'
    mkdir scratch own
    gzip -c 'a b?%.db' >t.gz
    expect_equal "$(records t.gz --tmpdir scratch)" "$expected"
    { cat t.tdl && echo 'format mine "Mine";'; } >own/mine.tdl
    gzip -dc t.gz | TRAVERT_TDL_PATH=own travert dump --tmpdir scratch - >piped
    expect_contains piped 'format=mine'
    rmdir scratch
}

test_sqlite_reads_rows_that_wait_in_its_log() {
    need_feature sqlite
    python3 -c '
import os, sqlite3
db = sqlite3.connect("t.db")
db.executescript("pragma journal_mode = wal; create table r (n); insert into r values (1)")
os._exit(0)'
    describe 'source sqlite { } record r { n: int; } on r { }'
    expect_equal "$(records t.db)" 'r n=1'
}

test_a_query_only_reads_and_ends() {
    database t.db 'create table r (n); insert into r values (1)'
    cp t.db before.db
    while IFS='|' read -r query message; do
        describe "source sqlite { } record r from \"$query\" optional { n: int; } on r { }"
        expect_error 1 "$message" travert info --tdl t.tdl t.db
    done <<'END'
select 1 as n); delete from r; select (1|a query is one `select`
with t as (select 1) delete from r returning n|syntax error
select 1 as n); attach 'new.db' as new; select (1|a query is one `select`
select load_extension('absent') as n|not authorized
with recursive t(n) as (select 1 union all select n + 1 from t) select max(n) as n from t|it may never end
select n as m from r|no such column: n
END
    expect_same t.db before.db
    expect_absent new.db
}

test_records_within_a_skipped_one_are_skipped() {
    describe 'source json { } record job at "." { id: int; } record step at "steps[]" { time: time at "."; }
        on step { interval s = "a" in job.id from time for 1; }'
    printf '{"id": %s, "steps": [1, 2]}\n' 1 '"x"' 3 >t.json
    expect_status 0 travert dump --keep-going --tdl t.tdl t.json
    expect_equal "$(grep -v '^#' stdout | cut -f 2 | xargs)" '1 1 3 3'
    expect_contains stderr '2 records are within a malformed one'
}

test_an_empty_file_is_named() {
    : >empty
    describe "source json { } $TASKS"
    expect_error 1 'empty is empty' travert convert --tdl t.tdl empty -o t.prv
    need_feature xml
    describe "source xml { records \"log/task\"; } $TASKS"
    expect_error 1 'the file is empty' travert convert --tdl t.tdl empty -o t.prv
    echo '<log a="1:2"/>' >t.xml
    expect_error 1 'no draft is made of XML' travert tdl guess t.xml
}

test_a_damaged_database_has_its_place() {
    database t.db "create table task (name, start, end); with recursive t(n) as (select 1 union all select n + 1 from t limit 5000)
        insert into task select 'a', n, n + 1 from t"
    describe "source sqlite { } $TASKS"
    head -c -1 t.db >short.db
    expect_error 1 'the database is cut short, within a page' travert info --tdl t.tdl short.db
    head -c 20480 t.db >short.db
    expect_error 1 'short.db: its schema: the database is damaged or cut short' travert info --tdl t.tdl short.db
    dd if=/dev/zero of=t.db bs=4096 seek=8 count=1 conv=notrunc 2>/dev/null
    expect_error 1 't.db: task, row ' travert info --tdl t.tdl t.db
    expect_status 0 travert info --keep-going --tdl t.tdl t.db
    expect_contains stderr 'read only up to the damage'
    expect_error 1 't.tdl: is no SQLite database' travert info --tdl t.tdl t.tdl
}

test_unread_tables_are_counted() {
    database t.db 'create table "a""b" (n); insert into "a""b" values (1), (2), (3); create table empty (n)'
    describe 'source sqlite { } record unread from "select name, row_count(name) as n from sqlite_master" { name: text; n: int; }
        on unread { ignore "rows of " + name count n; routine warn "tables" count 2; }'
    expect_status 0 travert dump -v --tdl t.tdl t.db
    expect_contains stderr '3 rows of a"b'
    expect_contains stderr '4 tables'
    expect_lacks stderr empty
}

test_a_pattern_of_files_has_alternatives() {
    describe 'source json { files "r*.{json,jsonl}"; } record r { } on r { note file.name; }'
    mkdir run
    echo '{}' | tee run/r1.json run/r2.js run/s.json | gzip >run/r3.jsonl.gz
    travert dump --tdl t.tdl run 2>&1 >/dev/null | sed -n 's/.*note: //p' >names
    expect_equal "$(xargs <names)" 'r1.json r3.jsonl.gz'
}

test_deferred_records_spill() {
    describe 'source json { } record r { n: int; word: text; list: int repeated; } var last = 0; var sum = 0;
        on r { if not deferred { defer; } if n != last + 1 or position != n { fail "out of order"; } last = n; sum += list[1] + length(word); }
        on end { note "sum " + sum; }'
    awk 'BEGIN { for (n = 1; n <= 20000; n++) printf "{\"n\": %d, \"word\": \"%3000s\", \"list\": [0, %d]}\n", n, "", n }' |
        travert dump --memory 16M --tdl t.tdl - >stdout 2>stderr
    expect_contains stderr "sum $((20000 * 20001 / 2 + 20000 * 3000))"
}

# bytes HEX...
bytes() {
    python3 -c 'import sys; sys.stdout.buffer.write(bytes.fromhex(" ".join(sys.argv[1:])))' "$@"
}

# The first three fields are the examples of protobuf's guide to its encoding.
test_protobuf_types_give_the_bits_their_meaning() {
    describe 'source protobuf { } record r { a: int at "1"; b: text at "2"; c: int at "3.1"; packed: int repeated at "6";
        minus: int at "7"; large: uint at "7"; zigzag: svarint at "8"; real: f64 time in seconds at "9"; single: f32 at "10";
        fixed: int at "11"; ids: u64 repeated at "12"; absent: int optional at "13"; } on r { }'
    bytes 089601 120774657374696e67 1a03089601 3206038e029ea705 3004 38feffffffffffffffff01 4003 49000000000000f83f \
        55cdcccc3d 5dfeffffff 610100000000000000 62080200000000000000 7a8000 >t.pb
    expect_equal "$(records t.pb)" 'r a=150 b="testing" c=150 packed=[3, 270, 86942, 4] minus=-2 large=18446744073709551614 zigzag=-2 real=1.5s single=0.1 fixed=-2 ids=[1, 2] absent=missing'
}

test_protobuf_may_be_delimited_or_compressed() {
    describe 'source protobuf { delimited; records ".", "2.$decompressed.1"; } record r { n: int at "1"; } on r { }'
    inner=$(python3 -c 'import zlib; z = zlib.compress(bytes.fromhex("0a020805 0a020806")); print(bytes([len(z) + 2, 18, len(z)]).hex() + z.hex())')
    bytes 020804 "$inner" 020807 >t.pb
    expect_equal "$(records t.pb | xargs)" 'r n=4 r n=5 r n=6 r n=7'
}

test_protobuf_faults_have_their_place() {
    describe 'source protobuf { records "1"; } record r { n: int at "1"; l: u32 repeated at "2"; } on r { interval s = 1 in 0 from n for 1; }'
    while IFS='|' read -r damage kept message; do
        bytes 0a020801 "$damage" 0a020803 >t.pb
        expect_error 1 "t.pb: $message" travert info --tdl t.tdl t.pb
        expect_status 0 travert dump --keep-going --tdl t.tdl t.pb
        expect_equal "$(grep -c interval stdout)" "$kept"
    done <<'END'
0a020f00|2|1, byte 6: a field has an unknown wire type
0a021a7f|2|1, byte 6: a field passes the end of its message
0a031201ff|2|1, byte 6: a packed list is not made of its field's type
0a00|2|1, byte 4: `1` is absent
0000|1|byte 4: a field's number is 0
0a7f|1|1, byte 10: the file is cut short
END
}

test_a_series_may_have_to_hold_a_field() {
    mkdir own
    echo 'tdl 1; format mine "Mine"; detect series "2.3.4"; source protobuf { records "2"; } state s;
        record r { } on r { interval s = 1 in 0 from 0 for 1; }' >own/mine.tdl
    export TRAVERT_TDL_PATH=own
    long=$(printf '%070000d' 0)
    for good in '2{1:1} 2{3{4:0}}' "2{3{4:\"$long\"}}"; do
        echo "$good" | make_protobuf.py >t.pb
        travert info t.pb | grep -q 'Format: *mine'
    done
    for other in '2{3{5:0}}' '2{3:4}' '2{4:0}' '2{3{4:0}} 1:1' '2:"text" 2{3{4:0}}'; do
        echo "$other" | make_protobuf.py >t.pb
        expect_status 1 travert info t.pb
    done
}

test_a_dialect_may_have_another_source() {
    mkdir own run
    cat >own/mine.tdl <<'END'
tdl 1; format mine "Mine"; clock nanoseconds; state s;
source text { } record line { at: time; } on line { push s = "text" in 0 at at; }
dialect lines when '"moment"' {
    override source json { files "*.json"; }
    record object { moment: time; } on object { interval s = "json" in file.name ?? 0 from moment for 1; }
    example '{"moment": 1}' gives 1 interval;
}
END
    travert tdl check own/mine.tdl
    echo '{"moment": 1}' | tee run/a.json | gzip >run/b.json.gz
    TRAVERT_TDL_PATH=own travert dump run >dumped
    expect_equal "$(grep -c interval dumped)" 2
}

# drafted FILE [RECORDS]: the states that the draft finds in the file.
drafted() {
    travert tdl guess "$@" >t.tdl
    travert tdl explain t.tdl "$1" | sed -n 's/^ *interval "Activity" = //p'
}

test_guess_drafts_json_records() {
    printf '{"ctx": {"tid": %s}, "name": "%s", "start_ms": %s, "dur_ms": 2, "tags": [{"t": 1}, {"t": 2}]%s}\n' \
        7 fft 1 ', "a.b": true' 8 io 1.5 '' >lines.json
    expected=$(shown '"fft" in "7" from 0.001s to 0.003s with "a\.b" = 1' '"io" in "8" from 0.0015s to 0.0035s')
    expect_equal "$(drafted lines.json)" "$expected"
    echo "{\"cpus\": [{\"id\": 1}, {\"id\": 2}, {\"id\": 3}], \"runs\": [{\"tasks\": [$(paste -s -d, lines.json)]}]}" >nested.json
    expect_equal "$(drafted nested.json)" "$expected"
    expect_error 1 'no records in jobs; it has ., cpus[], runs[], runs[].tasks[]' travert tdl guess nested.json jobs
}

test_guess_drafts_a_table() {
    database t.db "create table names (id, value); insert into names values (1, 'a'), (2, 'b'), (3, 'c');
        create table \"My tasks\" (Worker, job, \"start (s)\", end); insert into \"My tasks\" values ('w', 'fft', 1, 2.5);
        create table later (start, end); insert into later values (3, 4)"
    expect_equal "$(drafted t.db)" '"fft" in "w" from 1s to 2.5s'
    expect_equal "$(drafted t.db later)" '"row" in "main" from 3s to 4s'
}

test_mistakes_in_paths_are_named() {
    while IFS='|' read -r text message; do
        describe "$text"
        expect_error 1 "$message" travert tdl check t.tdl
    done <<'END'
source json { } record r { a: int at "a[]"; }|needs a `repeated` field
source json { } record r { a: int at "a[x]"; }|an element is `[]` or `[N]`
source json { } record r { a: int at "**.a"; }|only a record's path
source json { } record r when ph == "X" { }|a constant field selects a record
source json { separator ","; } record r { }|an option of the source
source xml { } record r { a: int at "a[0]"; }|has no arrays
source sqlite { records "t"; } record r { }|names its own table
source text { } record r { a: int at "a"; }|need a structured source
source protobuf { } record r { a: int; }|fields go by number
source jsn { }|did you mean `json`
END
}

run_tests "$@"
