#!/bin/sh
# The rules of the Pajé format, and the ways in which producers bend them.
. "$(dirname "$0")/harness.sh"
. "$SOURCE/tests/cli/paje_helpers.sh"

# Times in this file are in nanoseconds where they have nine decimals.

use_case() {
    cp "$DATA/paje/cases/$1.trace" t.trace
    expect_status 0 travert convert -v t.trace -o out.prv
    prv_audit.py check out.prv
}

# The send's and the receive's time, the size and the tag of each communication.
expect_messages() {
    expect_equal "$(awk -F: '$1 == 3 { printf "%s-%s:%s:%s ", $7, $13, $14, $15 }' out.prv)" "$1 "
}

test_case_link_endpoint_type() {
    use_case link-endpoint-type
    expect_contains stderr "not of the declared type"
    expect_messages 1000000000-2000000000:0:0
    expect_rows message Message,left,right,1,1000000000,0
    expect_error 1 "not of the declared type" travert convert --strict t.trace -o strict.prv
}

test_case_link_unmatched() {
    use_case link-unmatched
    expect_contains stderr "1 sends have no receive"
    expect_contains stderr "1 receives have no send"
    expect_messages 1000000000-2000000000:0:0
}

test_case_quoted_equals_bare() {
    use_case quoted-equals-bare
    expect_lacks out.pcf '"'
    expect_rows state "Worker activity,run,left,2,2000000000,2000000000"
}

test_case_size_field_missing() {
    use_case size-field-missing
    expect_messages "0-0:0:0 1000000000-2000000000:64:0"
    expect_lacks out.pcf Size
    expect_rows state Activity,init,left,1,1000000000,1000000000
}

test_case_variable_same_time() {
    use_case variable-same-time
    expect_equal "$(awk -F: '$1 == 2 { printf "%s=%s ", $6, $8 }' out.prv)" \
        "0=3000000003 1000000000=2000000002 2000000000=0 "
}

test_blanks_line_ends_and_a_mark_change_nothing() {
    travert convert "$DATA/paje/smpi-flat.trace" -o plain.prv
    {
        printf '\357\273\277\n\n'
        sed 's/^% */%/; s/^%E/% E/; /"/!s/ /\t  /g; s/^[0-9]/  &/; s/$/ \r\n/' "$DATA/paje/smpi-flat.trace"
    } >untidy
    printf %s "$(cat untidy)" >untidy.trace
    travert convert --strict untidy.trace -o untidy.prv
    expect_same plain.prv untidy.prv
}

test_comments_and_quotes() {
    small_trace <<'END'
push 0.000000001 S a x#y
push 0.000000002 S a "P#0 " # a comment
push 0.000000003 S a it's\a"b
push 0.000000004 S a "to the end
push "0.000000005" "S" "a" ""
destroy 0.000000006 P a
END
    expect_rows state Phase,x,left,1,5,1 'Phase,"P#0 ",left,1,4,1' "Phase,\"it's\\a\"\"b\",left,1,3,1" \
        "Phase,to the end,left,1,2,1" Phase,left,1,1,1
}

test_ids_are_text_and_definitions_may_come_late() {
    small_trace <<END
$(define_event PushState 10 Time:date Type:string Container:string Value:string)
10 0.000000001 S a one
$(define_event PushState 010 Value:string Container:string EntityType:string Time:date)
010 two b S 0.000000002
reset 0.000000005 S a
reset 0.000000005 S b
reset 0.000000006 S b
END
    expect_rows state Phase,one,left,1,4,4 Phase,two,right,1,3,3
}

test_surplus_and_missing_tokens() {
    small_trace <<END
$(define_event PushState more Time:date Type:string Container:string Value:string Job:int File:string)
more 0.000000001 S a one 7
pop 0.000000002 S a surplus
END
    expect_rows state Phase,one,left,1,1,1
    expect_contains stderr "warning: 1 "
}

test_a_line_may_have_any_number_of_fields() {
    # shellcheck disable=SC2046
    small_trace <<END
$(define_event NewEvent wide Time:date Type:string Container:string Value:string $(seq -f 'f%g:int' 40))
wide 1 E a many $(seq -s ' ' 101 140)
END
    travert convert t.trace -o out.prv
    paje_audit.py paraver out.prv t.trace s
}

test_user_fields_keep_their_kind() {
    small_trace <<END
$(define_event PushState more Time:date Type:string Container:string Value:string \
    Job:string Code:string Real:float Mask:hex)
$(define_event PopState over Time:date Type:string Container:string Result:string)
more 1 S a one 12 0012 2.5 ff
over 2 S a "all good"
END
    travert convert t.trace -o out.json
    expect_contains out.json '"args":{"Job":12,"Code":"0012","Real":2.5,"Mask":255}'
    expect_contains out.json '"args":{"Result":"all good"}'
}

test_malformed_records_name_their_line() {
    line=$(($(wc -l <"$DATA/paje/header.txt") + 8))
    for record in "push abc S a x" "push 1,5 S a x" "push 1e30 S a x" "push 1 S a" "push 1 T a x" "push 1 V a x" \
        "push 1 S c x" "let 1 V a many" "jump 1 S a x" "create 1 c Q 0 c" "value v Q v red"; do
        echo "$record" | small_trace
        expect_error 1 "t.trace:$line: " travert convert t.trace -o out.prv
        expect_absent out.prv
        expect_error 0 "warning: 1 " travert stats --keep-going t.trace
    done
}

test_an_id_is_defined_once() {
    define_event PopState pop Time:date Type:string Container:string | small_trace
    expect_error 1 "t.trace:" travert info t.trace
}

test_names_stand_in_for_aliases() {
    small_trace <<'END'
value r S run "0 0 1"
value x S r "1 0 0"
push 0.000000001 Phase left run
pop 0.000000002 S a
push 0.000000003 S a r
pop 0.000000005 Phase left
push 0.000000005 S a x
pop 0.000000009 S a
END
    expect_rows state Phase,run,left,2,3,3 Phase,r,left,1,4,4
}

test_an_alias_may_be_an_earlier_name() {
    small_trace <<'END'
value x S y "0 0 1"
value y S z "1 0 0"
push 0.000000001 S a x
push 0.000000002 S a y
reset 0.000000004 S a
END
    expect_rows state Phase,y,left,1,3,1 Phase,z,left,1,2,2
    expect_lacks stderr warning
}

test_the_oldest_field_names_are_known() {
    {
        define_event DefineContainerType 1 NewType:string ContainerType:string NewName:string
        define_event DefineStateType 3 NewType:string ContainerType:string NewName:string
        define_event DefineEntityValue 6 NewValue:string EntityType:string NewName:string
        define_event CreateContainer 7 Time:date NewContainer:string NewContainerType:string \
            Container:string NewName:string
        define_event DestroyContainer 8 Time:date Type:string Container:string
        define_event SetState 10 Time:date EntityType:string Container:string Value:string
        printf '%s\n' '%EventDef SetLimits 0' '% StartTime date' '% EndTime date' %EndEventDef '0 0 9' \
            '1 P 0 Process' '3 S P State' '6 w S Wait' '7 0 p P 0 master' '10 0 S p w' '8 0.000000002 P p'
    } >t.trace
    expect_rows state State,Wait,master,1,2,2
    expect_contains stderr SetLimits
}

test_values_may_be_defined_late_or_twice() {
    small_trace <<'END'
push 0.000000001 S a w
value w S Work ".9 .1 .0"
value w S Other "0 0 0"
pop 0.000000002 S a
END
    expect_rows state Phase,Work,left,1,1,1
    travert convert t.trace -o out.prv
    expect_contains out.pcf "{230,26,0}"
}

test_a_set_leaves_every_level() {
    small_trace <<'END'
set 0.000000001 S a base
push 0.000000002 S a inner
set 0.000000005 S a next
pop 0.000000006 S a
pop 0.000000007 S a
push 0.000000008 S a empty
pop 0.000000008 S a
END
    expect_rows state Phase,base,left,1,4,1 Phase,inner,left,1,3,3 Phase,next,left,1,1,1 Phase,empty,left,1,0,0
    expect_contains stderr "1 exits have no entry"
}

test_records_need_no_order() {
    small_trace <<'END'
pop 0.000000009 S a
push 2e-9 S a late
push 0.000000003 S c early
create 0.000000001 c P 0 third
event -0.000000001 E b before
push 0.000000004 S b open
END
    expect_rows state Phase,late,left,1,7,7 Phase,early,third,1,6,6 Phase,open,right,1,5,5
    travert convert t.trace -o out.prv
    expect_contains out.prv "#travert:origin:-1"
}

test_a_destroy_ends_descendants() {
    small_trace <<'END'
type T P Thread
states TS T Work
create 0 t T a child
push 0.000000001 TS t busy
send 0.000000001 L 0 m b k
destroy 0.000000003 P a
push 0.000000004 TS t ghost
receive 0.000000005 L 0 m a k
destroy 0.000000006 P a
push 0.000000006 S b last
destroy 0.000000008 0 0
event 0.000000020 E a ghost
END
    expect_rows state Work,busy,child,1,2,2 Phase,last,right,1,2,2
    expect_contains stderr "2 records come after their container's end"
    expect_rows message Message,right,left,1,4,0
}

test_an_identifier_may_serve_again() {
    small_trace <<'END'
push 0.000000001 S a first
destroy 0.000000002 P a
create 0.000000003 a P 0 again
push 0.000000004 S a second
pop 0.000000007 S a
END
    expect_rows state Phase,first,left,1,1,1 Phase,second,again,1,3,3
}

test_a_repeated_type_goes_by_its_container() {
    small_trace <<'END'
type Q 0 Queue
states S Q Backlog
create 0 q Q 0 queue
push 0.000000001 S q full
push 0.000000001 S a busy
event 0.000000002 E a end
END
    expect_rows state Backlog,full,queue,1,1,1 Phase,busy,left,1,1,1
}

test_the_root_may_own_records() {
    small_trace <<'END'
events R 0 Global
event 1 R 0 start
END
    expect_rows event Global,0,1
}

test_links_pair_by_owner_type_and_key_in_order() {
    small_trace <<'END'
links M 0 P P Other
receive 7 L 0 m b "key 1"
send 1 L 0 m a "key 1"
send 2 M 0 m a "key 1"
send 3 L a m a "key 1"
send 4 L 0 m a "key 1"
receive 5 L a m b "key 1"
receive 6 M 0 m b "key 1"
receive 8 L 0 m b "key 1"
receive 8.5 L 0 m a back
send 9 L 0 m b back
END
    travert convert t.trace -o out.prv
    paje_audit.py paraver out.prv t.trace s
    expect_equal "$(grep -c ^3: out.prv)" 5
}

test_variables_start_from_zero_and_keep_small_values() {
    small_trace <<'END'
add 1 V a 0.00005
sub 2 V a 2
let 3 V b 4e10
END
    expect_error 0 "1 variables change before they are set" travert convert t.trace -o out.prv
    paje_audit.py paraver out.prv t.trace s
}

test_the_unit_is_printed_and_can_be_set() {
    printf 'push 1 S a x\npop 3 S a\n' | small_trace
    expect_error 0 seconds travert stats --csv t.trace
    expect_contains stdout ,1,2000000000,
    expect_status 0 travert stats --csv --time-unit us t.trace
    expect_contains stdout ,1,2000,
}

run_tests "$@"
