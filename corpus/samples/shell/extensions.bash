#!/bin/bash
# The syntax that bash adds. Its commands are made up.
shopt -s extglob

declare -A prices=([tea]=3 ["green tea"]=4)
orders=(
    tea # the usual
    "green tea"
    {small,large}-coffee
)
orders+=($'cocoa\n' $"water")

function bill {
    local -i sum=0 index
    local -a names=("${!prices[@]}")
    for ((index = 0; index < ${#orders[@]}; index++)); do
        ((sum += prices[${orders[index]}] * 2 ** 1, sum > 16#ff)) && break
    done
    say "${names[*]:1:sum}" "${sum@Q}" "${1//+([0-9])/n}" "${2^^}" $[sum + 1]
}

is_drink() {
    [[ -n $1 && ( $1 == @(tea|cocoa)* || $1 =~ ^(green|black)\ tea$|[0-9]{2} ) &&
        ! $1 < a ]]
}

select order in "${orders[@]}"; do
    case $order in
        *tea) say leaves ;&
        c*) say hot ;;&
        *) is_drink "$order"
    esac
done

while read -r line; do
    tally "$line" &>>tally.log
done < <(list_orders |& show_text) {log}> >(show_text)

coproc kitchen { cook <<<"${orders[-1]}"; }
time -p ! bill "$(<menu)"
