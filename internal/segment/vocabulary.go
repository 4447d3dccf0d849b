package segment

// topic is what a word of a heading says of its section. In a compound heading
// the greatest topic wins, so "Methods and results" holds results.
type topic uint8

const (
	topicUnknown  topic = iota
	topicJoiner         // "and": only between other words
	topicModifier       // "main": no heading by itself
	topicTitle
	topicAbstract
	topicSummary // a lead-in at the start of a text, and its conclusions later on
	topicOther
	topicKeywords
	topicNotice // funding, registration and the like
	topicDiscussion
	topicMethods
	topicObjective
	topicBackground
	topicResults
	topicConclusions
)

var topics = tableOf(map[topic]string{
	topicJoiner: "and or of the for to in on",
	topicModifier: `main major primary secondary principal key study studies research trial trials clinical data author authors
		reviewer reviewers our general specific overall statistical experimental practical social policy public health
		nursing practice management managerial translational scientific future further new brief short plain language lay
		search selection eligibility inclusion exclusion collection sources source type systematic review number numbers
		statement statements information financial competing interest interests case areas expert level levels evidence
		used end basic important recent paper work article body text take home words word terms mesh index identifier identification id
		unique role potential current knowledge transfer problem report prospero protocol declaration date name url
		working place duration graphical structured executive support clinicaltrials gov clinicaltrialsgov`,
	topicTitle:    "title",
	topicAbstract: "abstract unlabelled unlabeled",
	topicSummary:  "summary synopsis",
	topicOther: `limitation limitations strengths highlights covered content contents presentation description originality
		value points novelty`,
	topicDiscussion: `discussion interpretation interpretations implication implications significance relevance
		recommendation recommendations opinion commentary comment comments perspective perspectives outlook impact lessons
		message messages meaning applications directions`,
	topicMethods: `method methods methodology methodologies material materials design designs setting settings participant
		participants patient patients subject subjects population sample samples intervention interventions measure
		measures measurement measurements outcome outcomes endpoint endpoints procedure procedures approach analysis
		analyses exposure exposures criteria strategy extraction acquisition animals instruments location variables`,
	topicObjective:  "objective objectives aim aims purpose purposes goal goals question questions hypothesis hypotheses",
	topicBackground: "background backgrounds introduction context rationale importance motivation premise",
	topicKeywords:   "keyword keywords descriptors jel",
	topicNotice: `funding funder funders sponsor sponsors sponsorship registration registrations registry disclosure disclosures conflict
		conflicts copyright acknowledgement acknowledgements acknowledgment acknowledgments availability ethics
		dissemination contact supplementary citation abbreviations`,
	topicResults:     "result results finding findings observations synthesis",
	topicConclusions: "conclusion conclusions concluding",
})

// phrases are headings whose topic is not that of their words. The keys are in
// lower case, with one space between words.
var phrases = map[string]topic{
	"key words": topicKeywords, "key word": topicKeywords, "index terms": topicKeywords, "mesh terms": topicKeywords,
	"jel classification": topicKeywords, "jel codes": topicKeywords,

	"competing interests": topicNotice, "competing interest": topicNotice, "declaration of interest": topicNotice,
	"declaration of interests": topicNotice, "declaration of competing interest": topicNotice,
	"financial support": topicNotice, "grant support": topicNotice, "source of support": topicNotice,
	"sources of support": topicNotice, "level of evidence": topicNotice, "levels of evidence": topicNotice,
	"clinical trial information": topicNotice, "clinical trial number": topicNotice, "trial number": topicNotice,
	"trial identification number": topicNotice, "trial identifier": topicNotice,
	"clinical trial identifier": topicNotice, "clinicaltrials gov identifier": topicNotice, "unique identifier": topicNotice,
	"clinicaltrials gov": topicNotice, "prospero": topicNotice, "prospero number": topicNotice,
	"availability of data and materials": topicNotice, "clinicaltrials gov number": topicNotice,
	"availability and implementation": topicNotice, "electronic supplementary material": topicNotice,

	"data sources": topicMethods, "data source": topicMethods, "study selection": topicMethods,
	"data collection": topicMethods, "study type": topicMethods, "type of study": topicMethods,
	"data extraction and synthesis": topicMethods, "synthesis methods": topicMethods, "main end points": topicMethods,
	"primary end point": topicMethods, "primary end points": topicMethods, "secondary end points": topicMethods,
	"main results and the role of chance": topicResults, "study design size duration": topicMethods,

	"case report": topicOther, "main body": topicOther, "main text": topicOther,
	"limitations reasons for caution": topicOther, "research limitations implications": topicOther,
	"knowledge transfer statement": topicDiscussion, "originality value": topicDiscussion,
	"wider implications of the findings": topicDiscussion, "synthesis and applications": topicDiscussion,
	"patient summary": topicDiscussion, "lay summary": topicDiscussion, "plain language summary": topicDiscussion,
	"summary answer": topicConclusions, "concluding remarks": topicConclusions, "what is new and conclusion": topicConclusions,
	"what this study adds": topicDiscussion, "what this paper adds": topicDiscussion, "what is new": topicDiscussion,
	"what is known": topicBackground, "what is known already": topicBackground, "what is already known": topicBackground,
	"what is known and objective": topicBackground, "problem statement": topicBackground,
	"statement of problem": topicBackground, "purpose of review": topicObjective, "problem": topicBackground,
}

func (t topic) kind() Kind {
	switch t {
	case topicAbstract:
		return KindNone
	case topicBackground:
		return KindBackground
	case topicObjective:
		return KindObjective
	case topicMethods:
		return KindMethods
	case topicResults:
		return KindResults
	case topicConclusions, topicDiscussion, topicSummary:
		return KindConclusions
	}
	return KindOther
}

func (t topic) hides() bool { return t == topicKeywords || t == topicNotice }
