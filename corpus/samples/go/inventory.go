// Package inventory keeps count of what a shop has in stock.
package inventory

import (
	"encoding/json"
	"errors"
	"fmt"
	. "math"
	str "strings"
	"sync"
	_ "unsafe"
)

type Unit uint8

const (
	Piece Unit = iota + 1
	Gram
	_
	Litre
)

const mask, scale = 0xFF &^ 0b11, 1_000.5e-3

var (
	ErrEmpty = errors.New("in/out: empty")
	names    = [...]string{Piece: "piece", Gram: `gram`}
	phase    = 2i * complex(Pi, 0x1p-2)
)

type Number interface {
	~int | ~int64 | ~float64
}

type Store interface {
	fmt.Stringer
	Take(name string, count int) (left int, err error)
}

type (
	Name  = string
	Grid  [2 * 4][]*Item
	Event struct{ from, to Name }
)

type Item struct {
	Name  Name `json:"name"`
	Count int
	*sync.Mutex
}

type Stack[T any] struct {
	items []T
}

func (s *Stack[T]) Push(items ...T) { s.items = append(s.items, items...) }

func (s *Stack[T]) Pop() (top T, ok bool) {
	if n := len(s.items); n > 0 {
		top, s.items = s.items[n-1], s.items[:n-1:n]
		return top, true
	} else if s.items == nil {
		return
	}
	return top, false
}

func Sum[K comparable, V Number](values map[K]V) (sum V) {
	for _, value := range values {
		sum += value
	}
	return
}

func Describe(value any) string {
	switch v := value.(type) {
	case nil:
		return "nothing"
	case []byte, map[Name]int:
		text, _ := json.Marshal(v)
		return string(text)
	case interface{ Error() string }:
		return str.ToUpper(v.Error()) +
			string('\n')
	default:
		return fmt.Sprint(v)
	}
}

func Find(grid *Grid, name Name) *Item {
	var found *Item
rows:
	for row := 0; row < len(grid); row++ {
		for _, item := range grid[row] {
			switch size := len(item.Name); {
			case size == 0:
				continue rows
			case size > mask:
				fallthrough
			case item.Name == name && !(item.Count <= 0):
				found = item
				break rows
			}
		}
	}
	if found == nil {
		goto missing
	}
	return found
missing:
	return &Item{Name: name, Mutex: new(sync.Mutex)}
}

func Watch(events <-chan Event, done chan<- struct{}) {
	seen := make(map[Event]int, 1<<4)
	defer func() {
		if recover() != nil {
			done <- struct{}{}
		}
	}()
	go (*Stack[Event]).Push(&Stack[Event]{}, []Event{{"a", "b"}, {to: "c"}}...)
	for {
		select {
		case event, open := <-events:
			if !open || event == (Event{}) {
				return
			}
			seen[event]++
		default:
			_ = Sum[Event, int](
				seen,
			)
			_ = []byte(names[Gram])
		}
	}
}
