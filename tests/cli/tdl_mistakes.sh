#!/bin/sh
# A newcomer's mistakes in a description give the meant result, a count or a diagnostic.
. "$(dirname "$0")/harness.sh"

CASES=$DATA/cases/tdl

# describe DECLARATIONS: writes t.tdl, with some channels.
describe() {
    printf 'tdl 1; source text { } clock seconds; state s; event e; gauge g; link l;\n%s\n' "$1" >t.tdl
}

# column KIND N: that column of the dump's events of one kind, on one line.
column() {
    awk -F'\t' -v kind="$1" -v n="$2" '$4 == kind { print $n }' stdout | xargs
}

test_records_that_meet_no_rule_are_counted() {
    expect_error 0 "2 edge records meet no rule" travert stats --strict --tdl "$CASES/norule.tdl" "$CASES/norule.log"
    expect_contains stderr norule.log:3
    { cat "$CASES/norule.tdl" && echo 'on edge { }'; } >t.tdl
    expect_status 0 travert stats --tdl t.tdl "$CASES/norule.log"
    expect_lacks stderr warning
    printf '\001\001\002\002\003\007' >t.bin
    echo 'tdl 1; source binary { repeat r; } clock ns; event e; record r { at: u8 time; kind: u8; }
        on r when kind == 1 or 2 { point e in 1 at at; }' >t.tdl
    expect_error 0 "1 r records meet no rule, and are left out (t.bin: byte 4)" travert dump --tdl t.tdl t.bin
}

test_a_rule_that_only_checks_is_not_counted() {
    describe 'record r { n: int; } on r when n > 5 { fail "too large"; }'
    echo 1 | travert dump --tdl t.tdl >stdout 2>stderr
    expect_lacks stderr warning
}

test_alternatives_mean_what_they_say() {
    expect_status 0 travert dump --tdl "$CASES/or-literal.tdl" "$CASES/phases.log"
    expect_equal "$(column push 6) / $(column pop 6)" "assemble solve / assemble solve"
    printf '1 a\n2 b\n3 c\n4 d\n' >t.log
    while IFS=: read -r condition expected; do
        describe "record r { n: int; w: text; } on r { if $condition { point e = w in 1 at n; } }"
        expect_status 0 travert dump --tdl t.tdl t.log
        expect_equal "$(column point 6)" "$expected"
        expect_lacks stderr warning
    done <<'END'
w == "a" or "c" or "d":a c d
w != "a" and "c":b d
n == 2 || -1 || 3:b c
n > 1 and w == "a" or "b":b
w == "a" or "b" and n > 1:b
not w == "a" or "b":c d
n == 1 or 3 < n:a d
n == 1 or true:a b c d
w in ["b", "d"]:b d
n not in [1, 1 + 1] and n < 4:c
END
}

test_alternatives_in_a_filter() {
    describe 'record r { n: int; w: text; } on r { point e = w in [1, 2][0] at n; }'
    printf '1 a\n2 b\n3 c\n' >t.log
    expect_status 0 travert filter --tdl t.tdl t.log --where 'value == "a" or "c"' --to text
    expect_equal "$(column point 6)" "a c"
    expect_error 2 "a condition by itself" travert filter --tdl t.tdl t.log --where 'value != "a" or "c"'
}

test_doubtful_code_is_pointed_out_and_still_runs() {
    need_feature pcre2
    expect_error 0 "groups.tdl:4:22: warning: this joins text" travert tdl check "$CASES/groups.tdl"
    expect_contains stderr "warning: this orders text"
    expect_error 0 "this joins text" travert dump --strict --tdl "$CASES/groups.tdl" "$CASES/groups.log"
    while IFS=: read -r statement warning; do
        describe "let A = 1; let B = 2; var v; table t { 1: \"x\" };
            record r matches /(?<n>\\d+) (?<d>-?\\d+(?:\\.\\d+)?) (?<w>\\w+)/ { n: int; } on r { $statement }"
        expect_status 0 travert tdl check t.tdl
        if [ -n "$warning" ]; then expect_contains stderr "$warning"; else expect_lacks stderr warning; fi
    done <<'END'
if w != "a" or "b" { }:a condition by itself
if w == "a" and "b" { }:a condition by itself
if n == (1 or 2) { }:a condition by itself
if n == A or B { }:a condition by itself
v = w or "default";:a condition by itself
v = d + n;:joins text
v = w + 1;:joins text
v += d;:joins text
v = max(v, d);:orders text
if w > "100" { }:orders text
v = t[d];:different keys
point e in 1 at n with g = 5;:only a sample or an interval
v = w + n + "/" + d + 1 + text(d) + 1;:
if A and n == 1 or w >= "0" and w < "m" { }:
v = int(d) + 1;:
END
}

test_numbers_in_text_are_counted_where_only_the_data_shows_them() {
    describe 'var last; record r { n: int; a: text; b: text; }
        on r { last = a; point e = a + b in 1 at n; if a < b { } if last == 9 { } }'
    printf '1 9 10\n2 x y\n3 1 2\n' >t.log
    expect_error 0 "2 numbers are joined as text at t.tdl:3" travert dump --tdl t.tdl t.log
    expect_contains stderr "2 numbers are compared as text"
}

test_failed_conversions_are_counted_where_they_drop_something() {
    expect_error 0 "2 texts are no numbers" travert dump --tdl "$CASES/lost.tdl" "$CASES/lost.log"
    expect_contains stderr lost.log:2
    printf '1 12MB\n2 7\n' >t.log
    while IFS=: read -r statement warning; do
        describe "var v; table t; define size(x) { return abs(int(x)) * 2; } record r { n: int; w: text; } on r { $statement }"
        expect_status 0 travert dump --tdl t.tdl t.log
        if [ -n "$warning" ]; then expect_contains stderr "$warning"; else expect_lacks stderr warning; fi
    done <<'END'
v = size(w); point in 1 at n with e = v;:1 texts are no numbers
message l from 1 to 2 at n arrival n size int(w);:1 texts are no numbers
v += decimal(w);:1 texts are no numbers
t[n] = hex(w);:1 values are no integers
thread(1).number = int(n / 2);:1 values are no integers
point in 1 at n with e = date(w);:2 values are no times
sample in 1 at n with g = int(w) ?? 0;:
if int(w) is not missing { sample in 1 at n with g = int(w); }:
sample in 1 at n with g = int("");:
END
}

test_a_line_out_of_order_is_no_wrap() {
    expect_status 0 travert dump --tdl "$CASES/wraps.tdl" "$CASES/wraps.log"
    expect_equal "$(column point 1)" "63108002000000000 63108001999000000 63108003000000000"
    describe 'record r { at: time in ns wraps at 1000; } on r { point e in 1 at at; }'
    printf '%s\n' 10 990 985 5 998 7 600 100 >t.log
    expect_error 0 "taken as out of order" travert dump --tdl t.tdl t.log
    expect_equal "$(column point 1)" "10 990 985 1005 998 1007 1600 2100"
}

test_an_error_blames_the_record_that_was_meant() {
    need_feature pcre2
    cp "$CASES/solver.tdl" t.tdl
    expect_error 1 "record \`sent\`, \`bytes\` is \"byts=4\", which lacks the prefix \`bytes=\`" \
        travert stats --tdl t.tdl "$CASES/near-miss.log"
    while IFS=: read -r line cause; do
        echo "$line" >t.log
        expect_error 1 "$cause" travert stats --tdl t.tdl t.log
    done <<'END'
1.x rank 0 recv from=1:record `received`, `at` is "1.x", not a time
1.0 rank 0 send to=1:record `sent`, the line ends before `bytes`
1.0 rank 0 ENTER a:record `edge`, `verb` is "ENTER", not "enter" or "leave"
1.0 rank 0 sned to=1 bytes=4:record `sent`, cell 4 is "sned", not "send"
1.0 rank 0 residual was 5 here:the pattern of `progress` stops at column 21
1.0 rank 0 residual is big here:record `progress`, `norm` is "big"
END
}

test_a_request_refuses_what_its_step_ignores() {
    describe 'record r { w: text; } on r { request 1 step "tested" in 1 at 0 size 8; }'
    expect_error 1 'only the step "send_posted" takes' travert tdl check t.tdl
    describe 'record r { w: text; } on r { request 1 step w in 1 at 0 to 2 tag 8; }'
    printf 'send_posted\ncancelled\n' >t.log
    expect_error 1 't.log:2: only the step "send_posted" takes' travert dump --tdl t.tdl t.log
}

test_the_edges_of_64_bits() {
    while IFS=: read -r statement expected; do
        describe "counter c { cumulative: true }; table t; record r { u: uint; i: int; } on r { $statement }"
        echo 18446744073709551615 -9223372036854775808 | travert stats --all --tdl t.tdl >stdout 2>&1 || true
        expect_contains stdout "$expected"
    done <<'END'
note u + i + " " + -i + " " + (u - 1 < 1.844674407370955161e19);:9223372036854775807 9223372036854775808 0
note u + 1;:overflows
note i - 1;:overflows
note (1s < u) + " " + (1s > i);:1 1
note nanoseconds(ticks(u, 4000000000));:4611686018427387904
t[5] = "low"; t[u - 9] = "high"; note nearest(t, u) + nearest(t, u - 10);:highlow
message l from 1 to 2 at 0 arrival 1 size u;:1 sizes are 2^63 bytes or more
message l from 1 to 2 at 0 arrival 1 tag u;:1 tags are 2^63 or more
interval s = u in 1 from 0 to 1; interval s = -1 in 1 from 1 to 2;:s        -1
send l from 1 at 0 key 1.5; receive l in 2 at 1 key 15;:sends have no receive
for n in [5, u - 2, 7] { sample in 1 at 0 with c = n; }:2 readings of a cumulative counter go down
point in 1 at 0 with e = int(u + "0");:1 values are no integers of 64 bits
END
}

test_a_large_table_is_walked_in_the_order_of_its_making() {
    describe 'table t; record r { n: int; } on r { t[n] = 1; } on end { for x in t { point e = "k" + x.key in 1 at 0; } }'
    seq 300 -3 1 >t.log
    expect_status 0 travert dump --tdl t.tdl t.log
    expect_equal "$(column point 6)" "$(sed s/^/k/ t.log | xargs)"
}

test_short_spellings() {
    describe 'clock ms; record r { day: date "%F %T.%f"; n: int; } on r { sample in 1 at day + n with g -= n; }'
    echo '1970-01-01 00:00:01.5 3' | travert dump --tdl t.tdl >stdout
    expect_equal "$(column sample 1)" 1503000000
    expect_contains stdout "g+=-3"
}

test_saved_copies_of_descriptions_stay_quiet() {
    need_feature otf2
    need_feature pcre2
    tar xzf "$DATA/stored/version-0.1.tar.gz"
    for name in $(travert tdl list | awk '$2 == "built" { print $1 }'); do travert tdl show "$name" >"$name.tdl"; done
    expect_status 0 travert tdl check ./*.tdl saved/*.tdl
    expect_lacks stderr warning
    for pair in "paje saved/eztrace.paje" "text saved/eztrace.txt" "paraver saved/kernels.prv" "otf2 $SOURCE/examples/kernels"; do
        expect_status 0 travert dump --tdl "saved/${pair%% *}.tdl" "${pair#* }"
        expect_lacks stderr "meet no rule"
        expect_lacks stderr ".tdl:"
    done
}

test_json_keeps_its_digits() {
    expect_status 0 travert dump --tdl "$CASES/json-float.tdl" "$CASES/json-float.json"
    expect_equal "$(column point 1)" "1700000000000000123 1700000000000"
}

test_json_lines_are_read_by_path() {
    describe 'record r { o: text rest; }
        on r when json_at(o, "ph") == "B" { push s = json_at(o, "name") in json_at(o, "tid") at json_at(o, "ts"); }
        on r when json_at(o, "ph") == "E" { pop s in json_at(o, "tid") at json_at(o, "ts"); }'
    expect_status 0 travert dump --tdl t.tdl "$CASES/nested.jsonl"
    expect_equal "$(column push 6) $(column push 1) $(column pop 1)" "solve 1000000000 2000000000"
    describe 'record r { o: text rest; }
        on r { note json_at(o, "a.b.1.c") + json_at(o, "a.x.y") + json_at(o, "t") + (json_at(o, "a.b") ?? json_at(o, "n") ?? "-"); }'
    printf '%s\n' '{"a": {"b": [0, {"\u0063": "\u00e9\"\ud83d\ude00"}], "x.y": 18446744073709551615}, "t": true, "n": null}' '{"a":' >t.log
    expect_error 0 'é"😀184467440737095516151-' travert dump --keep-going --tdl t.tdl t.log
    expect_contains stderr "t.log:2: the text is no JSON: the JSON is cut short"
}

# drafted LINE...: the containers and labels that the draft for these lines enters, and the first time.
drafted() {
    printf '%s\n' "$@" >t.log
    travert tdl guess t.log >t.tdl
    travert dump --strict --tdl t.tdl t.log 2>stderr >stdout || cat stderr t.tdl
    echo "$(column push 2) / $(column push 6) / $(column push 1 | cut -d' ' -f1)"
}

test_drafts_keep_ranks_apart() {
    expect_equal "$(drafted "$(cat "$CASES/guess-ranks.log")")" "0 1 / a b / 0"
    expect_equal "$(drafted '1 INFO rank=0 enter a' '2 INFO rank=1 enter a' '3 INFO rank=0 leave a' '4 DEBUG rank=1 leave a')" \
        "rank=0 rank=1 / a a / 1000000000"
    expect_equal "$(drafted '0.5 app 7 enter a' '0.6 app 8 enter b' '0.7 app 7 leave a' '0.8 app 8 leave b')" "7 8 / a b / 500000000"
    expect_equal "$(drafted time,rank,thread,what,name 1,5,0,B,a 2,6,0,B,b 3,5,0,E,a 4,6,0,E,b)" "5/0 6/0 / a b / 1000000000"
    expect_equal "$(drafted time,locale,edge,name 1,5,B,a 2,6,B,b 3,5,E,a 4,6,E,b)" "5 6 / a b / 1000000000"
}

# 1 March 2024 begins 1709251200 seconds after 1970.
test_drafts_keep_dates_whole() {
    for line in '2024-03-01 00:00:0%s,250 rank %s %s a' '[2024-03-01 00:00:0%s,250] rank %s %s a' \
        '2024-03-01T00:00:0%s,250 rank %s %s a' '2024-03-01 00:00:0%s,250,%s,%s,a' \
        'Mar 1, 2024 00:00:0%s.25 rank %s %s a' 'Mar 1, 2024 00:00:0%s.25,%s,%s,a' '2024-03-01 00:00:0%s,250;%s;%s;a'; do
        # shellcheck disable=SC2059
        expect_equal "$(drafted "$(printf "$line\n" 1 0 enter 2 1 enter 3 0 leave 4 1 leave)")" "0 1 / a a / 1709251201250000000"
    done
    expect_equal "$(drafted time,tid,edge,name '2024-03-01 00:00:01,100,B,a' '2024-03-01 00:00:02,100,E,a')" \
        "100 / a / 1709251201000000000"
}

run_tests "$@"
