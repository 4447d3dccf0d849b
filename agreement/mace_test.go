package agreement

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"
)

// crowd simulates annotators. The first ones are honest, and right with the
// given accuracies. Of the spammers after them, every other one always gives
// the first label, and the rest pick at random.
type crowd struct {
	items, perItem, spammers int
	accuracies               []float64
	prevalence               []float64
}

func (c crowd) simulate(seed uint64) (ratings []Rating, truth map[string]string) {
	rng, q := rand.New(rand.NewPCG(seed, 1)), len(c.prevalence)
	truth = map[string]string{}
	for i := range c.items {
		item, k := strconv.Itoa(i), 0
		for u := rng.Float64(); k < q-1 && u > c.prevalence[k]; k++ {
			u -= c.prevalence[k]
		}
		truth[item] = strconv.Itoa(k)
		for _, g := range rng.Perm(len(c.accuracies) + c.spammers)[:c.perItem] {
			label := k
			switch honest := g < len(c.accuracies); {
			case honest && rng.Float64() > c.accuracies[g]:
				label = (k + 1 + rng.IntN(q-1)) % q
			case !honest:
				label = rng.IntN(q) * (g % 2)
			}
			ratings = append(ratings, Rating{item, strconv.Itoa(g), strconv.Itoa(label)})
		}
	}
	return ratings, truth
}

// accuracy gives a tie the credit of a draw among its labels.
func accuracy(decisions []Decision, truth map[string]string) (share float64) {
	for _, d := range decisions {
		if d.Label == truth[d.Item] {
			share++
		}
		for _, label := range d.Tied {
			if label == truth[d.Item] {
				share += 1 / float64(len(d.Tied))
			}
		}
	}
	return share / float64(len(decisions))
}

func TestMACEBeatsTheVoteAndFindsSpammers(t *testing.T) {
	honest := []float64{0.95, 0.9, 0.9, 0.85, 0.85, 0.8}
	for name, c := range map[string]crowd{
		"even labels":        {1000, 5, 4, honest, []float64{0.34, 0.33, 0.33}},
		"one dominant label": {1000, 5, 4, honest, []float64{0.75, 0.15, 0.1}},
		"three an item":      {1000, 3, 2, honest, []float64{0.75, 0.15, 0.1}},
		"mostly spammers":    {1000, 7, 8, honest[:4], []float64{0.5, 0.5}},
	} {
		for seed := range uint64(3) {
			t.Run(fmt.Sprint(name, seed), func(t *testing.T) {
				ratings, truth := c.simulate(seed)
				table := mustNew(t, ratings)
				consensus, err := table.MACE(seed)
				if err != nil {
					t.Fatal(err)
				}
				vote, mace := accuracy(table.Vote(), truth), accuracy(consensus.Decisions, truth)
				t.Logf("accuracy of the vote %.3f, of MACE %.3f", vote, mace)
				if mace < vote+0.01 {
					t.Errorf("MACE is right on %.3f, and the vote on %.3f", mace, vote)
				}
				for name, competence := range consensus.Competence {
					g, _ := strconv.Atoi(name)
					if spammer := g >= len(c.accuracies); spammer && competence > 0.25 || !spammer && competence < 0.5 {
						t.Errorf("annotator %d (spammer: %t) has competence %.2f", g, spammer, competence)
					}
				}
			})
		}
	}
}

func TestMACEKeepsTheMajorityOfEqualAnnotatorsOnRareLabels(t *testing.T) {
	ratings, truth := crowd{3000, 3, 0, []float64{0.96, 0.96, 0.96}, []float64{0.93, 0.06, 0.01}}.simulate(1)
	table := mustNew(t, ratings)
	consensus, err := table.MACE(1)
	if err != nil {
		t.Fatal(err)
	}
	if vote, mace := accuracy(table.Vote(), truth), accuracy(consensus.Decisions, truth); mace < vote-0.002 {
		t.Errorf("MACE is right on %.3f, and the vote on %.3f", mace, vote)
	}
	var entropy, count [2]float64 // of unanimous items, and of the others
	for i, d := range table.Vote() {
		split := min(1, int(10*d.Entropy))
		entropy[split] += consensus.Decisions[i].Entropy
		count[split]++
	}
	if entropy[0]/count[0] >= entropy[1]/count[1] {
		t.Errorf("entropies %v over %v items: unanimous items must be the more certain", entropy, count)
	}
	if again, _ := table.MACE(1); !reflect.DeepEqual(again, consensus) {
		t.Error("the same seed gave another result")
	}
}

func TestVote(t *testing.T) {
	got := grid(t, "a b c a", "a a b -", "a a a -").Vote()
	for i := range got {
		got[i].Entropy = float64(int(got[i].Entropy*1000)) / 1000
	}
	want := []Decision{
		{"0", "a", nil, 1, 0}, {"1", "a", nil, 2.0 / 3, 0.918}, {"2", "", []string{"a", "b", "c"}, 1.0 / 3, 1.584}, {"3", "a", nil, 1, 0},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
