setup() {
    total=3
}

@test "the bill has a total" {
    run bill tea
    [ "$output" = "$total" ]
}
