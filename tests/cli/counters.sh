#!/bin/sh
# travert counters: settings, and the check of Extrae's configuration.
. "$(dirname "$0")/harness.sh"

FP=FP_ARITH_INST_RETIRED

# expect_counters NAMES OPTION...
expect_counters() {
    names=$1
    shift
    expect_status 0 travert counters --for scorep "$@"
    expect_equal "$(cat stdout)" "export SCOREP_METRIC_PAPI=$names"
}

# Puts standard input into a configuration, from its line 3 on.
configure() {
    printf '<trace enabled="yes">\n<mpi enabled="yes"><counters enabled="yes"/></mpi>\n%s\n</trace>\n' \
        "$(cat)" >extrae.xml
}

configure_sets() {
    {
        echo '<counters enabled="yes"><cpu enabled="yes">'
        printf '<set enabled="yes" changeat-time="1s">%s</set>\n' "$@"
        echo '</cpu></counters>'
    } | configure
}

test_sets_are_the_smallest() {
    expect_counters "$FP:SCALAR_SINGLE,$FP:256B_PACKED_SINGLE,MEM_INST_RETIRED:ALL_LOADS,MEM_INST_RETIRED:ALL_STORES" \
        --precision sp --isa avx2,scalar
    expect_counters "$FP:512B_PACKED_DOUBLE,MEM_INST_RETIRED:ANY" --isa avx512 --combined
    expect_counters RETIRED_SSE_AVX_FLOPS:ANY,LS_DISPATCH:LD_DISPATCH,LS_DISPATCH:STORE_DISPATCH --vendor AMD
    expect_counters PAPI_SP_OPS,PAPI_LD_INS,PAPI_SR_INS --vendor papi --precision sp
    expect_counters PAPI_FP_OPS,PAPI_LST_INS --vendor papi --precision both --combined
    expect_error 0 "10 counters are more than one set holds" travert counters --precision both
    expect_error 2 "there are intel, " travert counters --vendor other
    expect_error 2 "no counter for that precision and ISA" travert counters --vendor intel-snb --isa avx512
}

test_printed_settings_pass_the_check() {
    need_feature xml
    for vendor in intel intel-snb amd amd-zen1 papi; do
        travert counters --vendor $vendor | configure
        expect_status 0 travert counters --check extrae.xml
        expect_equal "$(tail -n 1 stdout)" "extrae.xml will serve"
    done
}

test_the_manuals_table_adds_a_processor() {
    sed -n '/^counters 1/,/^stores/p' "$SOURCE/man/travert-counters.1" >arm.txt
    expect_counters FP_SCALE_OPS_SPEC,FP_FIXED_OPS_SPEC,LD_SPEC,ST_SPEC --vendor sve512 --counter-table arm.txt
    mkdir travert
    cp arm.txt travert/counters.txt
    expect_status 0 env XDG_DATA_HOME="$PWD" travert counters --vendor sve512
    expect_contains stdout FP_SCALE_OPS_SPEC
}

test_the_carm_tools_configurations_serve() {
    need_shared
    need_feature xml
    for precision in DP SP; do
        file=$SHARED/carm/data/Intel_CARM_${precision}_Extrae.xml
        expect_status 0 travert counters --check "$file"
        expect_equal "$(tail -n 1 stdout)" "$file will serve"
        expect_lacks stderr "sets"
    done
}

test_several_sets_get_a_warning() {
    need_feature xml
    configure_sets PAPI_DP_OPS,PAPI_TOT_CYC "PAPI_LD_INS, PAPI_SR_INS"
    expect_error 0 "spread over several sets" travert counters --check extrae.xml
    configure_sets $FP:SCALAR_DOUBLE,PAPI_LST_INS $FP:256B_PACKED_DOUBLE,PAPI_LST_INS
    expect_error 0 "spread over several sets" travert counters --check extrae.xml
    configure_sets PAPI_DP_OPS,PAPI_LST_INS PAPI_TOT_CYC
    expect_error 0 "of several sets only 1" travert counters --check extrae.xml
    configure_sets PAPI_DP_OPS,B,C,D,E,F,G,H,PAPI_LST_INS
    expect_error 0 "PAPI_LST_INS may be lost" travert counters --check extrae.xml
}

test_what_is_missing_or_off_is_named() {
    need_feature xml
    configure_sets "PAPI_DP_OPS,PAPI_LD_INS<!-- ,PAPI_SR_INS -->"
    expect_error 1 "extrae.xml:3: the enabled sets have no counter of stores" travert counters --check extrae.xml
    expect_contains stderr "PAPI_SR_INS"
    travert counters | sed 's/<cpu enabled="yes"/<cpu enabled="no"/' | configure
    expect_error 1 'extrae.xml:4: <cpu> needs enabled="yes"' travert counters --check extrae.xml
    travert counters | sed 's/<set enabled="yes"/<set enabled="no"/' | configure
    expect_error 1 "no counter of floating-point operations" travert counters --check extrae.xml
    travert counters | configure
    sed '/<mpi/d' extrae.xml >unread.xml
    expect_error 0 "no runtime reads the counters" travert counters --check unread.xml
}

test_broken_xml_names_its_line() {
    need_feature xml
    printf '<trace>\n<counters>\n</cpu>\n</trace>\n' >broken.xml
    expect_error 1 "broken.xml:3: " travert counters --check broken.xml
    expect_equal "$(wc -l <stderr)" 1
    : >empty.xml
    expect_error 1 "empty.xml:1: " travert counters --check empty.xml
    echo '<config/>' >other.xml
    expect_error 1 "starts with <trace>" travert counters --check other.xml
}

test_xml_loads_no_other_file() {
    need_feature xml
    echo PAPI_DP_OPS,PAPI_LST_INS >names.txt
    echo '<!ENTITY names "PAPI_DP_OPS,PAPI_LST_INS">' >names.dtd
    configure_sets '&names;'
    for doctype in '[<!ENTITY names SYSTEM "names.txt">]' '[<!ENTITY % all SYSTEM "names.dtd"> %all;]'; do
        echo "<!DOCTYPE trace $doctype>" | cat - extrae.xml >entities.xml
        expect_error 1 "entities.xml:1: entity declarations are not accepted" \
            travert counters --check entities.xml
    done
    echo '<!DOCTYPE trace SYSTEM "names.dtd">' | cat - extrae.xml >dtd.xml
    expect_error 1 "no counter of floating-point operations" travert counters --check dtd.xml
}

run_tests "$@"
