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
    for vendor in intel intel-spr; do
        expect_counters "$FP:SCALAR,$FP:4_FLOPS,$FP:8_FLOPS,$FP:128B_PACKED_DOUBLE,$FP:512B_PACKED_SINGLE,MEM_INST_RETIRED:ANY" \
            --precision both --combined --vendor $vendor
    done
    expect_counters "${FP}2:512B_PACKED_HALF,MEM_INST_RETIRED:ANY" --precision hp --isa avx512 --combined
    expect_contains stderr "Sapphire Rapids"
    expect_counters FP_DP_SCALE_OPS_SPEC,FP_DP_FIXED_OPS_SPEC,LDST_SPEC --vendor a64fx --combined
    expect_error 2 "Score-P records one counter set" travert counters --vendor power --for scorep
    expect_error 2 "there are intel, " travert counters --vendor other
    expect_error 2 "no counter for that precision and ISA" travert counters --vendor intel-snb --isa avx512
}

test_printed_settings_pass_the_check() {
    need_feature xml
    for vendor in intel intel-snb amd amd-zen1 amd-zen5 amd-zen6 arm a64fx papi; do
        travert counters --vendor $vendor | configure
        expect_status 0 travert counters --check extrae.xml
        expect_equal "$(tail -n 1 stdout)" "extrae.xml will serve"
    done
}

# All of POWER's counters of FLOPs and of loads need the same hardware counter.
test_what_does_not_fit_together_rotates() {
    need_feature xml
    for wish in "5 power" "2 intel-skl" "3 intel-skl --precision both"; do
        # shellcheck disable=SC2086
        travert counters --vendor ${wish#* } | configure
        expect_status 0 travert counters --check extrae.xml
        expect_equal "$(grep -c '^set' stdout)" "${wish%% *}"
        expect_contains stdout "will serve, with a warning"
        expect_lacks stderr "not recorded"
    done
}

test_libpfm4_encodes_what_is_advised() {
    libpfm_accepts.py skx || skip "there is no libpfm4 for x86"
    for pair in intel:icx intel:spr intel-skl:skx intel-spr:spr intel-snb:snb intel-snb:ivb \
        amd:amd64_fam17h_zen2 amd-zen1:amd64_fam17h_zen1; do
        for options in dp "sp --combined" both; do
            # shellcheck disable=SC2086
            travert counters -q --vendor "${pair%:*}" --precision $options
        done | grep -v '<' | tr , ' ' | xargs libpfm_accepts.py "${pair#*:}"
    done
    expect_status 1 libpfm_accepts.py spr MEM_INST_RETIRED:ALL
}

test_the_manuals_table_adds_a_processor() {
    sed -n '/^counters 2/,/^stores/p' "$SOURCE/man/travert-counters.1" >mine.txt
    expect_counters FP_ADD_RETIRED,FP_MUL_RETIRED,FP_MULADD_RETIRED,FP_LOAD_RETIRED,FP_STORE_RETIRED \
        --vendor mine --counter-table mine.txt
}

test_a_table_of_version_1_keeps_its_family() {
    mkdir -p "$scratch/data/travert"
    printf '%s\n' "counters 1" "family arm exact N1" "flops all 1 VFP_SPEC" "loads all 1 LD_SPEC" \
        "stores all 1 ST_SPEC" "family sve512 exact" "flops all 4 FP_SCALE_OPS_SPEC" "flops all 1 FP_FIXED_OPS_SPEC" \
        >"$scratch/data/travert/counters.txt"
    expect_counters VFP_SPEC,LD_SPEC,ST_SPEC --vendor arm
    expect_status 0 travert carm "$DATA/cases/carm/arm-grace.prv" -d out
    expect_contains stdout "32001000 FLOPs"
}

test_what_extrae_loses_does_not_serve() {
    need_feature xml
    for case in "no-commas:at commas only" "ten:only the first 8" "never-active:never active" \
        "seed-all:refuse MEM_INST_RETIRED:ALL; write MEM_INST_RETIRED:ANY"; do
        expect_error 1 "${case#*:}" travert counters --check "$DATA/cases/carm/extrae-${case%%:*}.xml"
        expect_contains stderr "will not serve"
    done
    zen=RETIRED_SSE_AVX_FLOPS
    for names in "${FP}_SCALAR_DOUBLE,PAPI_LST_INS" "fp_ret_sse_avx_ops.all,PAPI_LST_INS" \
        "$zen:MAC_FLOPS,$zen:MULT_FLOPS,$zen:DIV_FLOPS,LS_DISPATCH:LD_DISPATCH,LS_DISPATCH:STORE_DISPATCH" \
        PM_1FLOP_CMPL,PM_LD_CMPL,PM_ST_CMPL; do
        configure_sets "$names"
        expect_error 1 "will not serve" travert counters --check extrae.xml
    done
    for names in "spr::fp_arith_inst_retired.scalar_double:u=1,,papi_lst_ins" 0x80000068,0x8000003c; do
        configure_sets "$names"
        expect_status 0 travert counters --check extrae.xml
    done
}

# rotation STATUS CPU-ATTRIBUTES SET-ATTRIBUTES: only the second set is of use.
rotation() {
    echo "<counters enabled='yes'><cpu enabled='yes' $2><set enabled='no'>A</set><set enabled='yes' $3>B</set>
        <set enabled='yes'>PAPI_DP_OPS,PAPI_LST_INS</set></cpu></counters>" | configure
    expect_status "$1" travert counters --check extrae.xml
}

test_sets_rotate_as_extraes_do() {
    need_feature xml
    rotation 1 "" ""
    rotation 0 "" "changeat-time='500000us'"
    rotation 1 "" "changeat-time='0.5s'"
    rotation 0 "" "changeat-globalops='5'"
    rotation 1 "" "changeat-globalops='5' changeat-time='0'"
    rotation 0 "starting-set-distribution='2'" ""
    rotation 1 "starting-set-distribution='3'" ""
    rotation 0 "starting-set-distribution='cyclic'" ""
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
    configure_sets PAPI_DP_OPS,PAPI_LST_INS,C,D,E,F,G,H,PAPI_SP_OPS
    expect_error 0 "PAPI_SP_OPS is lost" travert counters --check extrae.xml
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
