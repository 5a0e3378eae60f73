package room_test

import (
	"errors"
	"fmt"
	"testing"

	"pointbot/bot/internal/room"
	"pointbot/estimator/points"
	"pointbot/internal/test/testbed"
)

func TestARound(t *testing.T) {
	r := room.Room{Items: make([]room.Item, 3)}
	first := room.Turn{}
	for i, card := range []points.Given{8, 0, 2, 3, 13} {
		testbed.Check(t, r.Vote(first, room.Vote{Voter: fmt.Sprint(i % 4), Points: card}))
	}
	wantStale := func(what string, err error) {
		if !errors.Is(err, room.ErrStale) {
			t.Errorf("%s gave %v", what, err)
		}
	}
	wantStale("a result before the reveal", r.Write(first, room.Result{Points: 5}))
	testbed.Check(t, r.Reveal(first, true))
	wantStale("a vote after the reveal", r.Vote(first, room.Vote{Voter: "late"}))
	testbed.Check(t, r.Again(first))
	wantStale("a vote of the last round", r.Vote(first, room.Vote{Voter: "late"}))
	wantStale("a vote on no item", r.Vote(room.Turn{Item: 3}, room.Vote{}))

	second := room.Turn{Round: 1}
	testbed.Check(t, r.Vote(second, room.Vote{Points: 5}))
	testbed.Check(t, r.Skip(room.Turn{Item: 1}))
	testbed.Check(t, r.Reveal(second, true))
	testbed.Check(t, r.Write(second, room.Result{Points: 5}))
	wantStale("a second result", r.Write(second, room.Result{Points: 8}))
	if r.Items[0].Blind != 3 || r.Current != 2 || r.Total() != 5 {
		t.Errorf("the room is %+v", r)
	}
}

func TestVariedTextsDifferInLengthAndWords(t *testing.T) {
	texts := []string{
		"fix typo",
		"fix link",
		"fix typo on the help page",
		"export all the orders now",
		"move billing to a new provider, with refunds",
	}
	if got := fmt.Sprint(room.Varied(texts, 3), room.Varied(nil, 3)); got != "[0 2 4] []" {
		t.Errorf("got %s", got)
	}
}
