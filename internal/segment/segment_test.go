package segment

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/argmine/argmine/argument"
)

// Every text in these tests is invented.

// bodies returns what the encoder would see of each visible sentence.
func bodies(doc argument.Document) []string {
	var out []string
	for _, s := range Split(&doc).Sentences {
		if !s.Body.Empty() {
			out = append(out, doc.Text[s.Body.Start:s.Body.End])
		}
	}
	return out
}

// checkMarked splits a text in which each visible sentence is between « and ».
func checkMarked(t *testing.T, marked ...string) {
	t.Helper()
	for _, m := range marked {
		var want []string
		for _, part := range strings.Split(m, "«")[1:] {
			body, _, _ := strings.Cut(part, "»")
			want = append(want, body)
		}
		text := strings.NewReplacer("«", "", "»", "").Replace(m)
		if got := bodies(argument.Document{Text: text}); !slices.Equal(got, want) {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestOffsets(t *testing.T) {
	for text, want := range map[string][]Span{
		"Weight fell by 2.1 +/- 0.4 kg in group B. Controls received vitamin K. Neither arm reported harm.\n": {{0, 41}, {42, 70}, {71, 97}},
		"1) Pain eased. 2) Pain eased. The side effect-i.e., mild hives-faded in time.\n":                     {{0, 14}, {15, 29}, {30, 77}},
		" \n\ufeff": nil,
	} {
		var got []Span
		for _, s := range Split(&argument.Document{Text: text}).Sentences {
			got = append(got, s.Span)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestStopsInsideSentences(t *testing.T) {
	checkMarked(t,
		"«Moss et al. (2019) and Fern et al. Found less, e.g. In clay.» «So did Reed et al.» «The gap is old.»",
		"«Tea vs. Coffee gave 4 vs. 9 points, cf. Fig. 2 and ref. 3.» «The answer was no.» «Sleep was unchanged.»",
		"«Pain fell, P =. 048, by 2. 5 points, p < . 01 and r = 0. 3.»",
		"«They had 5 mg i.v. morphine or i.v. PCA, then 2 mg b.i.d.» «Nausea was rare.»",
		"«We grew E. coli, S. aureus and Bacillus sp. strains at 37 degrees C.» «Growth was slow.»",
		"«Flow was 2 ml. kg-1. min-1 in the U.S. Army cohort of the U.K.» «The rest dropped out.»",
		"«Ann B. Moss of St. Jude and Dr. Reed agreed.»",
		"«Scores rose (mean 4. SD 2. Range wide) in all.» «(This was expected.)» «Nobody left.»",
		"«See ClinicalTrials.Gov, ASP.NET and https://example.org/a.Page for more.»",
		"«There were two aims: 1. To count ferns.» «2. To weigh them.»",
		"«We asked \"why?\" and got no reply.» «Did it work?» «It did!» «\"Good.\"» «So it ended.»",
	)
}

func TestUnusualStarts(t *testing.T) {
	checkMarked(t,
		"«Cells died.» «p53 rose in all.» «mRNA fell.» «β-blockers had no effect on pressure.» «beta-agonists did.»",
		"«It began in 2010.» «45 patients joined.» «95% stayed.» «Éclairs were served.»",
		"«Yield improved.»«The soil dried (p = 0.01).»«Roots grew in clay soils.»«Farmers agreed.»",
		"«It is common.1,2» «We asked why.[3]» «Nobody knew.»",
		"• «Ferns grew» • «Moss did not»",
	)
}

func TestLines(t *testing.T) {
	checkMarked(t,
		"«Ferns were grown in offices in\nNorway and compared with moss by\r\nAnn Moss over the whole\nwinter.» «They grew.»",
		"«Ferns and air»\n«Ferns were grown in forty offices over one long winter.»",
		"«no stop here»\n\n«nor here»\r\n\r\n«nor (here»\n\n«or here)»",
		"«We list the main\nresults\nbelow.» «We had two\nresults: one and two.»",
		"«Three things changed:»\n- «Ferns grew»\n- «Moss died»",
	)
}

func TestHeadings(t *testing.T) {
	checkMarked(t,
		"BACKGROUND: «Air is stale.» METHODS AND RESULTS: «Ferns helped.» AUTHORS' CONCLUSIONS: «Buy ferns.»",
		"Background/Aims : «Air is stale.» Design, setting, and participants: «Forty offices.» Conclusion(s): «Buy ferns.»",
		"Objective. «To test ferns.» Design. «Cohort.» Results. «They helped.»",
		"Aim—«To test ferns.» Results - «They helped.» CONCLUSIONS-«Buy ferns.» Discussion--«It is cheap.»",
		"Abstract\n\nIntroduction\n«Air is stale»\nMethods\n«40 offices took part.»\n## Results\n«Ferns helped.»\n**Conclusions:** «Buy.»",
		"AbstractBackground«Smoking is common.»Methods«We asked.»Results«Of 40 adults, 9 smoked.»CONCLUSIONS«Few smoke.»",
		"Abstract Background: «Air is stale.» Results «40 offices improved.» Conclusion «CO2 fell.»",
		"OBJECTIVE «to test ferns.» MAIN OUTCOME MEASURES «The Conflict Scale.» MAIN RESULTS AND THE ROLE OF CHANCE «Patients slept.»",
		"SETTING: «a town hall» PARTICIPANTS: «forty clerks» Results: «all slept.»",
		"AIM: «To test ferns.» ETHNOBOTANICAL RELEVANCE: «Ferns are old.» WHAT THE CLERKS SAID: «Little.» RESULTS: «None.»",
		"«Ferns in a small sample» BACKGROUND: «Air is stale (ASA)» PURPOSE: «To fill this gap.»Methods«The clerks slept.»",
		"«We asked.» Results «Baseline scores were alike.»",
		"(1) Background: «Air is stale;» (2) Methods: «We asked.» (3) Results: «All slept.»",
		"background: «air is bad.» results: «it rose.» Implications for Fern Growers: «Grow more.»",
		"1. Introduction\n«Air is stale.»\n2. Methods\n«We asked.»",
	)
}

func TestNotHeadings(t *testing.T) {
	checkMarked(t,
		"RESULTS: «NSAID: 12% had pain.» «COVID-19: none.» «ACE INHIBITORS: two.» «PARACETAMOL: one.» CONCLUSION: «It works.»",
		"«NSAID: a drug for pain.» «Group A: ten adults.»",
		"«Results show that ferns help.» «RESULTS were mixed.» «Conclusions about moss must wait.»",
		"«Design Thinking is popular.» «Patients (n = 40) liked it.» «Patient-Reported scores rose.»",
		"«Objective Structured Clinical Examinations Predict Little.»",
		"«Background PM2.5 was high.» «We draw one conclusion: ferns help.»",
		"«RESULTS OF A TRIAL OF FERNS IN OFFICES WERE GOOD.»",
		"Results: «Ferns were liked.» «Availability: 40% of shops had them.» «Prices fell.» Conclusions: «Buy ferns.»",
	)
}

func TestNotices(t *testing.T) {
	checkMarked(t,
		"«Ferns help.»(ABSTRACT TRUNCATED AT 250 WORDS)",
		"«Ferns help» [ABSTRACT FROM AUTHOR]",
		"«Ferns help.» (PsycInfo Database Record (c) 2021 APA, all rights reserved).",
		"«Ferns help.» © 2020 The Authors. Fern Letters published by Frond Ltd. All rights reserved.",
		"«Ferns help» Copyright © 2020 Frond B.V. Licensee Spore, Basel.",
		"«Ferns help.» Crown Copyright (C) 2020. Published by Frond Inc. This is an open access article.",
		"© 2016 Frond Ltd«Soils store more carbon than air.» «Ferns help.»",
		"© 2016 Frond Inc. «Soils store carbon.»",
		"«Ferns help.» FUNDING: The Fern Trust. It had no say. TRIAL REGISTRATION: NCT00000001.",
		"«Ferns help.» (Funded by the Fern Trust; FROND ClinicalTrials.gov number, NCT00000001.).",
		"«Ferns help.» This work was supported by grant 7 of the Fern Trust. The authors declare no competing interests.",
		"This trial is registered with ClinicalTrials.gov, number NCT00000001. «Ferns help.» PROSPERO CRD42000000001.",
		"«Ferns help.» Keywords: ferns; indoor air. Offices.",
		"Key words: ferns, air\n\n«Ferns help in most offices.»",
		"«Ferns help.» Funding National Institute of Ferns. Trial registered at ISRCTN00000001. Fern Letters 2020;4:1-9. Copyright Frond Ltd.",
		"AIM: «To test.» RESULTS: «Ferns help.» TRIAL REGISTRATION:\nURL: ferns.example, entry 7.",
		"Funding: Fern Trust. «Ferns help.»",
	)
}

func TestFindingsAboutFundingStay(t *testing.T) {
	checkMarked(t,
		"«Funding rose by 40%.» «Trials funded by industry reported larger effects.» «Funding NGOs cut deaths.»",
		"«Registration was late in 30% of trials.» «Only 12 trials were registered with ClinicalTrials.gov.»",
		"«Registered nurses left more often.» «Copyright law slows research.» «Published trials were larger.»",
		"«The trial was funded by industry in 60% of cases.»",
		"«In the FROND trial (NCT00000001), ferns halved headaches.»",
		"«This finding is supported by two cohorts.» «Supported by nurses, patients walked sooner.»",
		"«Authors with conflicts of interest reported larger effects.» «No conflicts of interest were reported in 60% of trials.»",
		"«FernScore© rose in (a) 2008, (b) 2009 and (c) 2010 alike.»",
	)
}

func TestSectionsAndKinds(t *testing.T) {
	doc := argument.Document{Text: "Café air. AIMS: To test. Methods and results: It rose. It fell.\nMeaning\nBuy. Funding: None."}
	layout := Split(&doc)
	var sections []string
	for _, s := range layout.Sections {
		sections = append(sections, s.Label+"="+doc.Slice(s.Start, s.End))
	}
	if want := []string{"AIMS=To test.", "Methods and results=It rose. It fell.", "Meaning=Buy.", "Funding=None."}; !slices.Equal(sections, want) {
		t.Errorf("sections %q, want %q", sections, want)
	}
	want := []Kind{KindNone, KindObjective, KindResults, KindResults, KindConclusions, KindOther}
	if got := kindsOf(layout); !slices.Equal(got, want) {
		t.Errorf("kinds %v, want %v", got, want)
	}
}

func kindsOf(layout Layout) []Kind {
	var kinds []Kind
	for _, s := range layout.Sentences {
		kinds = append(kinds, s.Kind)
	}
	return kinds
}

func TestGivenSections(t *testing.T) {
	doc := argument.Document{Text: "forty clerks all slept Fern Trust peace came", Sections: []argument.Section{
		{Start: 0, End: 12}, {Label: "FINDINGS", Start: 13, End: 22}, {Label: "Funding/Support", Start: 23, End: 33},
		{Label: "Conflict resolution", Start: 34, End: 44},
	}}
	layout := Split(&doc)
	if got, want := bodies(doc), []string{"forty clerks", "all slept", "peace came"}; !slices.Equal(got, want) {
		t.Errorf("bodies %q, want %q", got, want)
	}
	if got, want := kindsOf(layout), []Kind{KindNone, KindResults, KindOther, KindOther}; !slices.Equal(got, want) {
		t.Errorf("kinds %v, want %v", got, want)
	}
	if !reflect.DeepEqual(layout.Sections, doc.Sections) {
		t.Errorf("sections changed to %v", layout.Sections)
	}
}

func TestGivenSentences(t *testing.T) {
	parts := []string{"RESULTS", "", " It rose. It fell. ", "Conclusion: Buy.(ABSTRACT TRUNCATED)", "© 2020 Frond"}
	doc, start := argument.Document{Text: strings.Join(parts, " ")}, 0
	for _, part := range parts {
		end := start + len([]rune(part))
		doc.Sentences, start = append(doc.Sentences, argument.Sentence{Start: start, End: end}), end+1
	}
	layout := Split(&doc)
	if len(layout.Sentences) != len(parts) || !layout.Truncated {
		t.Fatalf("got %+v", layout)
	}
	for i, body := range []string{"", "", "It rose. It fell.", "Buy.", ""} {
		s := layout.Sentences[i]
		if doc.Text[s.Start:s.End] != parts[i] || doc.Text[s.Body.Start:s.Body.End] != body {
			t.Errorf("sentence %d is %+v, want %q with the body %q", i, s, parts[i], body)
		}
	}
	if got := kindsOf(layout)[2:4]; !slices.Equal(got, []Kind{KindResults, KindConclusions}) {
		t.Errorf("kinds %v", got)
	}
}

// A mined record carries its sections and sentences, and may be mined again.
func TestSplittingAgainChangesNothing(t *testing.T) {
	doc := argument.Document{Text: "Abstract\n" + sample + "Funding None. It had no say.\n\n© 2020 Frond Ltd. Fern Letters. (ABSTRACT TRUNCATED)"}
	first := Split(&doc)
	doc.Sections = first.Sections
	for _, s := range first.Sentences {
		doc.Sentences = append(doc.Sentences, argument.Sentence{Start: len([]rune(doc.Text[:s.Start])), End: len([]rune(doc.Text[:s.End]))})
	}
	if again := Split(&doc); !reflect.DeepEqual(again, first) {
		t.Errorf("got %+v, want %+v", again, first)
	}
}

func TestTruncated(t *testing.T) {
	for text, want := range map[string]bool{
		"It rose.(ABSTRACT TRUNCATED AT 400 WORDS)": true, "It rose. [Abstract shortened by UMI.]": true, "It rose by …": true,
		"The protein (truncated) rose.": false, "It rose. [ABSTRACT FROM AUTHOR]": false,
	} {
		if got := Split(&argument.Document{Text: text}).Truncated; got != want {
			t.Errorf("%q: truncated is %v", text, got)
		}
	}
}

func TestWords(t *testing.T) {
	text := " IL_6 rose 2.5%,\u00a0naïve–½😀"
	var got []string
	for _, w := range Words(text) {
		got = append(got, text[w.Start:w.End])
	}
	if want := strings.Fields("IL_6 rose 2 . 5 % , naïve – ½ 😀"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
