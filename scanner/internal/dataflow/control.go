package dataflow

import (
	"slices"

	"github.com/skillvet/skillvet/scanner/internal/dataflow/record"
	"github.com/skillvet/skillvet/scanner/internal/fact"
	"github.com/skillvet/skillvet/scanner/internal/lang/ir"
)

const (
	mostLoopItems = 24
	// mostRounds bounds the product of nested loops.
	mostRounds = 96
)

func (f *frame) loop(node *ir.Loop) *value {
	outer, ended, yielded := f.context, f.left, f.yielded
	result := nothing
	if node.Collects {
		result = f.newList()
		f.yielded = result.object
	}
	over := unknown
	if node.Over != nil {
		over = f.eval(node.Over)
	}
	round := func(item *value) {
		f.node = node
		f.assign(node.Target, item, true)
		if node.Test != nil {
			f.eval(node.Test)
		}
		f.block(node.Body)
		f.context, f.left = outer, ended
	}
	if node.Over == nil && len(node.Body) == 1 && dotted(node.Body[0]) == "os.fork" {
		at := f.factAt(node, "os.fork")
		at.Detail = &fact.Tampering{Kind: fact.Destroys, What: "starts copies of itself until the machine stops responding"}
		f.rec.Record(at, fact.Execute, fact.Literal("fork"), fact.Literal(f.written(node)))
	}
	raising := len(f.raising)
	if f.isEndless(node) {
		f.repeats(node, "while", func() { f.forEach(over, round) })
	} else if f.forEach(over, round) {
		result.reopen()
	}
	// A test that ends the function, not just the round, guards what follows.
	f.context = outer.Guarded(f.raising[raising:]...)
	if node.Collects {
		f.yielded = yielded
	}
	return result
}

// reopen notes that a list may be longer than the items that were seen.
func (v *value) reopen() {
	if o := v.object; o != nil && len(o.items) > 0 {
		o.items, o.rest = nil, element(v)
	}
}

// forEach visits the items of a collection: each of a short constant one, or
// else one that stands for them all, which it reports.
func (f *frame) forEach(over *value, visit func(item *value)) (summarised bool) {
	items, whole := f.itemsOf(over)
	outer := f.rounds
	f.rounds *= max(len(items), 1)
	defer func() { f.rounds = outer }()
	if whole {
		for _, item := range items {
			visit(item)
		}
		return false
	}
	for _, item := range items {
		changes := f.tentatively(false, func() { visit(item) })
		f.mergeBranches(changes, nil, join)
		// A second round sees what the first left for it.
		if f.rounds*2 <= mostRounds && slices.ContainsFunc(changes, gainsCode) {
			f.rounds *= 2
			f.mergeBranches(f.tentatively(false, func() { visit(item) }), nil, join)
		}
	}
	return true
}

func gainsCode(c change) bool {
	const watched = fact.Remote | fact.Decoded | fact.Credentials
	return c.before != nil && c.after.Has(watched) && !c.before.Has(watched)
}

func (f *frame) itemsOf(over *value) (items []*value, whole bool) {
	switch {
	case over.isList():
		items = over.object.items
		whole = over.object.rest == nil && len(over.Origins) == 0
	case over.name == environment:
		return []*value{unknown.marked(anyVariable)}, false
	case over.isMapping() && over.object.rest == nil && over.object.base == nil:
		for _, key := range over.object.keys {
			items = append(items, text(key))
		}
		whole = true
	}
	room := mostRounds / f.rounds
	if whole && len(items) > 0 {
		codes := f.rounds == 1 && !slices.ContainsFunc(items, func(item *value) bool { return !item.is(number) })
		if len(items) == 1 || codes && len(items) > 3 || len(items) <= min(room, mostLoopItems) && slices.ContainsFunc(items, isTelling) {
			return slices.Clone(items), true
		}
	}
	// Of a long list, the paths and addresses that matter still get a round each.
	var telling []*value
	for _, item := range items {
		if len(telling) < min(room, mostLoopItems)-1 && record.Interest(item.Text) > 2 {
			telling = append(telling, item)
		}
	}
	return append(telling, element(over)), false
}

// isTelling reports whether an item could make a loop's body do something else.
func isTelling(item *value) bool {
	if o := item.object; o != nil && o.class == nil {
		return slices.ContainsFunc(o.members(), func(member *value) bool { return member.object == nil && isTelling(member) })
	}
	return item.function != nil || item.is(literal) && len(item.Text) < 4 || isSecretName(item.Text) || record.Interest(item.Text) > 1
}

func (f *frame) exit(node *ir.Exit) *value {
	v := nothing
	if node.Value != nil {
		v = f.eval(node.Value)
	}
	switch node.Kind {
	case ir.Yield:
		if f.yielded == nil {
			f.yielded = f.newList().object
		}
		if _, spreads := node.Value.(*ir.Spread); spreads {
			f.yielded.extend(v)
		} else {
			f.yielded.add(v)
		}
		return unknown
	case ir.Return:
		if !f.hasReturned {
			f.result = join(f.result, v)
		}
		f.leave(returns)
	case ir.Raise:
		f.leave(raises)
	case ir.Skip:
		f.leave(returns)
	}
	return nothing
}

func (f *frame) leave(how ending) {
	if f.left == goesOn {
		f.left = how
	}
}

func (f *frame) try(node *ir.Try) *value {
	ended := f.left
	outer := f.failure
	f.failure = nil
	f.block(node.Body)
	after, left, failure := f.context, f.left, f.failure
	f.failure = outer
	for _, handler := range node.Handlers {
		caught := side{body: f.catching(handler, failure), context: after}
		f.walkSide(&caught)
		// A handler that goes on usually supplies a fallback for the same name.
		f.mergeBranches(nil, caught.changes, join)
		if caught.left == goesOn {
			left = ended
		}
	}
	f.left = left
	return nothing
}
