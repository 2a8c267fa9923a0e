#!/bin/sh
# Fields by key, aligned structs, dates that wrap, and entries of tables that change while they are in use.
. "$(dirname "$0")/harness.sh"

# describe OPTIONS DECLARATIONS: writes t.tdl for a text source.
describe() {
    printf 'tdl 1; source text { %s } clock seconds; event e;\n%s\n' "$1" "$2" >t.tdl
}

# expect_points FILE VALUES: the values of the file's points, each followed by a bar.
expect_points() {
    expect_status 0 travert dump --tdl t.tdl "$1"
    expect_equal "$(awk -F'\t' '$4 == "point" { printf "%s|", $6 }' stdout)" "$2"
}

SENT='record sent { at: time; "send"; rank: int key; size: uint key "bytes", "len"; note: text key optional; }
    on sent { point e = text(rank) + "/" + size + "/" + (note ?? "none") in 1 at at; }'

test_keys_come_in_any_order() {
    describe '' "$SENT"
    cat >t.log <<'END'
1 send rank=3 bytes=100
2 send len=7   other="rank=9 x" note=a=b rank=4
3 send note="first  try" rank="5" bytes=0
4 send rank=6 bytes=1 note=
END
    expect_points t.log '3/100/none|4/7/a=b|5/0/first  try|6/1/|'
    expect_lacks stderr warning
}

test_quotes_inside_a_value() {
    describe '' 'record r { a: text key; b: text key; } on r { if a == b + "\"" + b + "\\" { point e = b in 1 at 0; } }'
    printf '%s\n' 'a="x\"x\\" b=x' 'b=y a="y""y\\"' >t.log
    expect_points t.log 'x|y|'
}

test_keys_between_separators() {
    describe 'separator ","; quote "\""; comment "#" anywhere;' "$SENT"
    printf '%s\n' '1,send, bytes = 8 ,note = "a, #b" , rank=1,' '2,send,"note=c,d",rank=2,len=9 # len=1' >t.log
    expect_points t.log '1/8/a, #b|2/9/c,d|'
}

test_other_keys_are_listed() {
    describe '' 'record r { at: time key "t"; more: others; }
        on r { point e = join([x.name + ":" + x.value for x in more], " ") + "." in 1 at at; }'
    printf '%s\n' 'a=1 t=1 b="x y" flag c=3 d=4 a=5' 't=2' >t.log
    expect_points t.log 'a:1 b:x y flag: c:3 d:4 a:5.|.|'
}

test_a_key_tells_records_apart() {
    describe '' 'record a { n: int key; _: text key "op" = "a"; } record b { m: int key; _: text key "op" = "b"; }
        on a { point e = "a" + n in 1 at 0; } on b { point e = "b" + m in 1 at 1; }'
    printf 'op=a n=1 m=9\nn=9 m=2 op=b\n' >t.log
    expect_points t.log 'a1|b2|'
    echo 'n=x op=b' >t.log
    expect_error 1 'the line has no key "m"' travert dump --tdl t.tdl t.log
}

test_faults_of_keys_are_explained() {
    describe '' "$SENT"
    while IFS='|' read -r cells message; do
        echo "1 send $cells" >t.log
        expect_error 1 "$message" travert dump --tdl t.tdl t.log
        expect_contains stderr t.log:1
    done <<'END'
rank=1|the line has no key "bytes" or "len"
|the line has no key "rank"
rank=x bytes=1|`rank` is "x", not an integer
rank= bytes=1|`rank` is empty
rank=1 bytes=1 len=2|the key "len" gives its field a second value
rank=1 bytes=1 note=two words|"words" is no `key=value`
rank=1 bytes=1 note="open|a quote is not closed
rank=1 note="a"b bytes=1|a quote is not closed
END
}

test_misplaced_keys_are_refused() {
    while IFS='|' read -r options fields message; do
        describe "$options" "record r { $fields } on r { }"
        expect_error 1 "$message" travert tdl check t.tdl
    done <<'END'
|a: int key; b: int;|come after those that are read by position
|a: int optional; b: int key;|would take the first
|a: text key rest;|takes the value of one cell
|a: int key "a=";|without its `=`
|_: int key;|name the key
|g: repeated { a: int key; }|needs a record that is read by position
columns from header;|a: int key;|needs a record that is read by position
END
}

test_aligned_records_match_the_c_compiler() {
    cat >write.c <<'END'
#include <stdint.h>
#include <stdio.h>
#include <string.h>
struct pair { uint8_t tag; uint32_t count; uint8_t last; };
struct event { uint8_t kind; uint64_t at; char name[3]; uint16_t ids[3]; float load; char mark;
               struct pair pairs[2]; int16_t end; };
int main(void)
{
    const uint16_t one = 1;
    if (_Alignof(uint64_t) != 8)
        return 1;
    putchar(*(const char *)&one);
    for (int i = 1; i <= 2; i++) {
        struct event e;
        memset(&e, 0xee, sizeof e);
        e.kind = 1, e.at = 10 * i, e.load = 0.5f, e.mark = 9, e.end = -i;
        strcpy(e.name, "ab");
        for (int j = 0; j < 3; j++)
            e.ids[j] = 100 * i + j;
        for (int j = 0; j < 2; j++)
            e.pairs[j].tag = j, e.pairs[j].count = 70000 + j, e.pairs[j].last = 5;
        fwrite(&e, sizeof e, 1, stdout);
    }
    return 0;
}
END
    $(configured CC) write.c -o write
    ./write >t.bin || skip "this machine aligns 8 bytes at 4"
    cat >t.tdl <<'END'
tdl 1;
source binary { little: u8; if not little { order big; } repeat event; }
clock ns;
event e;
var seen = "";
record pair aligned { tag: u8; count: u32; last: u8; }
on pair { seen = seen + " " + tag + "," + count + "," + last; }
record event aligned {
    kind: u8; at: u64 time; name: text(3); ids: u16[3]; load: f32; mark: u8;
    seen = name + " " + join(ids, ",") + " " + load + " " + mark;
    repeat 2 times pair;
    end: i16;
    point e = seen + " " + end in kind at at;
}
END
    expect_points t.bin 'ab 100,101,102 0.5 9 0,70000,5 1,70001,5 -1|ab 200,201,202 0.5 9 0,70000,5 1,70001,5 -2|'
    expect_lacks stderr warning
}

test_each_branch_is_a_struct_of_its_own() {
    echo 'tdl 1; source binary { repeat r; } clock ns; event e;
        record r aligned { kind: u8; if kind == 1 { n: u32; } else { n: u16; } last: u8; }
        on r { point e = "n" + n in 1 at last; }' >t.tdl
    printf '\002.\007\000\001.''\001...\010\000\000\000\002...''\002.\011\000\003' >t.bin
    expect_points t.bin 'n7|n8|n9|'
}

test_aligned_records_cannot_read_themselves() {
    echo 'tdl 1; source binary { repeat r; } record r aligned { n: u8; read r; }' >t.tdl
    expect_error 1 itself travert tdl check t.tdl
}

test_dates_that_seem_to_wrap_get_a_warning() {
    while IFS='|' read -r format first second advice; do
        printf '%s\n' "$first" "$second" >t.log
        describe '' "record r { at: date \"$format\"; } on r { point e in 1 at at; }"
        expect_status 0 travert dump --tdl t.tdl t.log
        if [ -n "$advice" ]; then
            expect_contains stderr "add \`$advice\` to \`at\` at t.tdl:2 (t.log:2)"
            describe '' "record r { at: date \"$format\" $advice; } on r { point e in 1 at at; }"
            expect_status 0 travert dump --tdl t.tdl t.log
        fi
        expect_lacks stderr warning
    done <<'END'
%T|23:59:58|00:00:01|wraps at 24h
%I:%M %p|11:50 PM|12:10 AM|wraps at 24h
%b %d %T|Dec 31 23:59:58|Jan 1 00:00:01|wraps at 8784h
%M:%S|59:58|00:01|wraps at 1h
%T|10:00:01|10:00:00|
%T|00:00:01|23:59:58|
%b %d %T|Mar 3 23:00:00|Mar 3 01:00:00|
%F %T|2024-12-31 23:00:00|2024-01-01 01:00:00|
END
}

# The new entries are as long as the old, so that they would take their memory.
test_an_entry_in_use_outlasts_a_change_of_its_table() {
    echo 1 >t.log
    while IFS='|' read -r rule expected; do
        describe '' "table t(w); table u; record r { n: int; }
            on begin { t[1] = { w: \"first\" }; u[1] = \"first\"; }
            define change() { delete t[1]; t[1] = { w: \"other\" }; delete u[1]; u[1] = \"other\"; return 0; }
            on r { $rule }"
        expect_points t.log "$expected|"
    done <<'END'
let row = t[n]; change(); point e = row.w + t[n].w in 1 at 0;|firstother
let w = t[n].w; let x = u[n] ?? "none"; change(); point e = w + x in 1 at 0;|firstfirst
let row = t[n]; for i in 0 .. 2 { change(); point e = row.w in 1 at 0; }|first|first
for i in 0 .. 2 { if i { change(); } point e = u[n] in 1 at i; }|first|other
point e = join([u[n] for i in [if n == 2 then change() else 0]], "") in 1 at 0;|first
point e = join([text(if i then change() else 0) + u[n] for i in [0, 1]], "") in 1 at 0;|0first0other
point e = join([if change() or i then u[n] else u[n] for i in [0, 1]], "") in 1 at 0;|otherother
END
}

run_tests "$@"
