#include <stdio.h>
#include <stdlib.h>

#define COUNT(array) \
    (sizeof(array) / sizeof((array)[0]))

typedef struct node {
    struct node *next;
    int value;
} node;

typedef int (*comparison)(int, int);

static int ascending(int a, int b) { return (a > b) - (a < b); }

/* Keeps the list sorted. */
static void insert(node **link, int value, comparison compare)
{
    node *added = malloc(sizeof *added);
    if (!added)
        abort();
    while (*link && compare((*link)->value, value) < 0)
        link = &(*link)->next;
    *added = (node){.next = *link, .value = value};
    *link = added;
}

int main(void)
{
    static const int values[] = {3, -1, 0x10, 'a'};
    node *head = NULL;
    for (size_t i = 0; i < COUNT(values); i++)
        insert(&head, values[i], ascending);
    do {
        node *next = head->next;
        printf("%d%s", head->value, next ? ", " : "\n");
        free(head);
        head = next;
    } while (head);
    return 0;
}
