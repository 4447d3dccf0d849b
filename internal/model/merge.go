package model

import (
	"slices"

	"github.com/argmine/argmine/argument"
	"github.com/argmine/argmine/internal/segment"
	"github.com/argmine/argmine/internal/textpos"
)

// maxImplicitDistance is how many sentences away key evidence looks for a main claim.
const maxImplicitDistance = 24

// Merge folds the sentence roles of a [Model.Predict] result into its components
// and relations, so that no finding lives only in the sentences:
//
//   - A claim is main when its sentence's role is claim.
//   - A claim or evidence sentence with no span in it becomes a component.
//   - Key evidence with no link of its own supports the nearest main claim.
func Merge(doc argument.Document) argument.Document { return merge(doc, segment.Split(&doc)) }

func merge(doc argument.Document, layout segment.Layout) argument.Document {
	components, sentenceOf := mergeComponents(&doc, layout)
	renamed := map[string]string{}
	for i := range components {
		renamed[components[i].ID], components[i].ID = ComponentID(i), ComponentID(i)
	}
	relations, linked := []argument.Relation{}, map[string]bool{}
	for _, r := range doc.Relations {
		r.Source, r.Target = renamed[r.Source], renamed[r.Target]
		relations, linked[r.Source] = append(relations, r), true
	}
	for i, c := range components {
		sentence := doc.Sentences[sentenceOf[i]]
		if c.Type != argument.Evidence || sentence.Role != argument.RoleEvidence || linked[c.ID] {
			continue
		}
		if j := nearestMainClaim(components, sentenceOf, i); j >= 0 {
			relations = append(relations, argument.Relation{
				Source: c.ID, Target: components[j].ID, Type: argument.Support,
				Origin: argument.OriginSentence, Score: Round(sentence.Score * doc.Sentences[sentenceOf[j]].Score),
			})
		}
	}
	doc.Components, doc.Relations = components, relations
	return doc
}

// mergeComponents returns the spans and the sentences that stand in for spans,
// in the order of the sentences, and the sentence of each.
func mergeComponents(doc *argument.Document, layout segment.Layout) (components []argument.Component, sentenceOf []int) {
	components = []argument.Component{}
	index, spans := textpos.New(doc.Text), doc.Components
	for i, s := range doc.Sentences {
		body := layout.Sentences[i].Body
		if body.Empty() {
			continue
		}
		end := index.Point(body.End)
		count := slices.IndexFunc(spans, func(c argument.Component) bool { return c.Start >= end })
		if count < 0 {
			count = len(spans)
		}
		found := spans[:count]
		if spans = spans[count:]; count == 0 && (s.Role == argument.RoleClaim || s.Role == argument.RoleEvidence) {
			found = []argument.Component{{
				Type: argument.ComponentType(s.Role), Start: index.Point(body.Start), End: end,
				Text: doc.Text[body.Start:body.End], Origin: argument.OriginSentence, Score: s.Score,
			}}
		}
		for _, c := range found {
			c.Main = c.Type == argument.Claim && s.Role == argument.RoleClaim
			components, sentenceOf = append(components, c), append(sentenceOf, i)
		}
	}
	return components, sentenceOf
}

// nearestMainClaim returns the main claim that is the fewest sentences from
// component i, the later of two, or -1 if none is near.
func nearestMainClaim(components []argument.Component, sentenceOf []int, i int) int {
	nearest, reach := -1, maxImplicitDistance
	for _, step := range []int{-1, 1} {
		for j := i + step; j >= 0 && j < len(components) && (sentenceOf[j]-sentenceOf[i])*step <= reach; j += step {
			if components[j].Main {
				nearest, reach = j, (sentenceOf[j]-sentenceOf[i])*step
				break
			}
		}
	}
	return nearest
}
