package segment

import (
	"regexp"
	"strings"
)

// startsCopyright reports whether s starts like "© 2019", "(c) 2019" or "Copyright © Elsevier".
func startsCopyright(s string) bool {
	signs, unmistakable := 0, false
	for _, sign := range [...]string{"copyright", "©", "(c)"} {
		if hasPrefixFold(s, sign) {
			signs++
			unmistakable = unmistakable || sign == "©"
			s = strings.TrimLeft(s[len(sign):min(len(s), maxHeading)], " :\u00a0")
		}
	}
	if signs == 0 {
		return false
	}
	year := run(s, isDigit)
	if len(year) == 4 && (year[:2] == "19" || year[:2] == "20") {
		// "(c) 2010 to 2015" is the third item of a list.
		return unmistakable || signs > 1 || !isLower(at(strings.TrimLeft(s[4:], " ,-0123456789"), 0)) || strings.HasPrefix(s[4:], " by ")
	}
	return signs > 1 || unmistakable && (hasPrefixFold(s, "the author") || hasPrefixFold(s, "author"))
}

// isMarker reports whether bracketed text is a database's note on an abstract.
func isMarker(s string) bool {
	s = s[1:]
	if isTruncation(s) {
		return true
	}
	for _, start := range [...]string{"abstract from ", "psycinfo database", "author abstract", "author's abstract", "journal abstract"} {
		if hasPrefixFold(s, start) {
			return true
		}
	}
	return false
}

func isTruncation(s string) bool {
	return hasPrefixFold(s, "abstract truncated") || hasPrefixFold(s, "abstract shortened") || hasPrefixFold(s, "truncated at ") && strings.Contains(s, "words") ||
		hasPrefixFold(s, "truncated]") || hasPrefixFold(s, "truncated)") && s[0] == 'T'
}

const (
	thisWork   = `(?:this|the|our)(?: present| current| ongoing| pilot)? (?:(?:clinical |systematic |randomi[sz]ed |study |review |trial )*(?:study|trial|work|research|review|project|protocol|article|paper|analysis|meta-analysis))`
	wasAdverb  = ` (?:is|was|has been)(?: \w+ly| in part| also| not)? `
	registries = `(?:clinical ?trials?\.? ?gov|prospero|isrctn|eudract|anzctr|umin|chictr|drks|ctri|open science framework|osf|trials? regist(?:er|ry)|controlled[- ]trials)`
	trialID    = `\b(?:(?:NCT|ISRCTN|CRD|ACTRN|UMIN|NTR|DRKS|IRCT|PACTR|KCT|TCTR|jRCTs?|ChiCTR[-A-Z]*|CTRI/) ?\d{4}|\d{4}-\d{6}-\d\d)`
)

// notice matches the sentences that are about a publication and not its
// subject. Each rule is anchored and speaks of this one work, so that findings
// about funding or registration stay.
var notice = regexp.MustCompile(`(?is)^(?:` + strings.Join([]string{
	// Copyright and licences.
	`all rights reserved`,
	`copyright (?-i:[A-Z]).{0,60}\b(?:ltd|inc|llc|press|society|association)\W*$`,
	`(?:crown )?copyright (?:©|\(c\)|(?:19|20)\d\d|of .* is the property of|(?:by|for) (?-i:(?:the )?[A-Z]))`,
	`published (?:by|on behalf of|under licen[cs]e) (?-i:(?:the |by )?[A-Z])`,
	`this (?:article|work|paper) is (?:protected by copyright|a u\.?s\.? government work|licensed under|distributed under|published (?:with|under))`,
	`this is an open[- ]access (?:article|paper)`,
	`(?:re-use permitted under|no commercial re-use|see rights and permissions|for permissions?,? (?:please|e-?mail)|licensee (?-i:[A-Z]))`,
	`(?:this abstract may be abridged|no warranty is given about|users should refer to the original published|however, users may print, download)`,
	// Funding.
	`(?:funded|sponsored|financed)(?: in part)? by (?-i:(?:the |an? )?(?:[A-Z]|grant))[^,]*(?:$|, (?-i:(?:the |and )*[A-Z]))`,
	`supported(?: in part)? by (?:(?:an? |research )*grants?\b|(?-i:(?:the )?[A-Z][^,]*$))`,
	thisWork + wasAdverb + `(?:funded|sponsored|financed|financially supported)(?: in part)? (?:by|through|under) (?:.*\b(?:grants?|program(?:me)?)\b|(?-i:(?:the |an? )?[A-Z]))`,
	thisWork + wasAdverb + `supported(?: in part)? by (?:.*\b(?:grants?|funds?|funding|fellowship|award)\b|(?-i:(?:the )?[A-Z]))`,
	thisWork + ` (?:received|did not receive|had) (?:no |any )?(?:specific |external )?(?:grant|funding|financial support)`,
	`(?:funding|financial support)(?: for ` + thisWork + `)? (?:was provided by|came from) (?-i:(?:the |an? )?(?:[A-Z]|grant))`,
	`no (?:external |specific )?funding was (?:received|obtained|used|provided)(?:\W*$| for (?:this|the))`,
	`(?:the )?(?:funders?|sponsors?|funding (?:source|bod(?:y|ies))s?) (?:had|played) no role`,
	`funding:? none\W*$`,
	`funding(?: (?:of|and|for|the|&|(?-i:[A-Z])\S*))+$`,
	// Disclosures.
	`(?:the |all )?authors?(?:\(s\))? (?:declares?|declared|reports?|ha(?:ve|s)|states?|discloses?)(?: that)?(?: they have| there (?:is|are))? (?:no|nothing)\b.{0,60}(?:conflicts?|competing|disclos|interests?)`,
	`(?:there (?:is|are) )?no (?:potential |relevant )?(?:conflicts? of interests?|competing interests?)(?: (?:is|are|was|were|to))?(?: declared?| reported| disclosed?)?\W*$`,
	// Registration.
	thisWork + `(?: \([^)]*\))?` + wasAdverb + `(?:pre-?)?registered\b.*(?:` + registries + `|` + trialID + `)`,
	`(?:(?:retrospectively |prospectively )?registered|registration|(?-i:(?:[A-Z]\w+ ){1,5}Regist(?:er|ry))|(?:clinical |current controlled )?trials? (?:registration|registered|registry|register|number|identifier|information|id)|` +
		`(?:systematic review|study|protocol) registration|(?:unique )?identifiers?|url|` + registries + `)\b.{0,90}` + trialID + `.{0,80}$`,
	`we (?:prospectively |pre-?)?registered ` + thisWork + `\b.*(?:` + registries + `|` + trialID + `)`,
	trialID + `[\w/-]*\W*$`,
	`(?:retrospectively |prospectively )?registered(?: on)?:? (?:\d+\w* \w+,? \d{4}|\w+ \d+\w*, \d{4})`,
	// Links and notes.
	`(?:https?://|www\.|doi:? ?10\.)\S+\s*$`,
	`(?:(?-i:[A-Z])\S* |of |and |& )+(?:19|20)\d\d; ?\d+(?: ?\(\d+\))?: ?[\w–-]+\W*$`, // "Fern Letters 2020;4:1-9."
	`(?:online )?supplementa(?:l|ry) (?:material|data|information)s? (?:is|are) available`,
	`the online version of this article`,
	`abstract (?:truncated|shortened)`,
	`(?:no abstract(?: is)?(?: available)?|abstract not available)\W*$`,
}, "|") + `)`)

// noticeCues holds a word of every statement that notice matches, so that the
// expression runs on few sentences.
var noticeCues = setOf(`rights copyright published government licensed distributed open use permission permissions
	licensee abridged warranty users funded sponsored financed supported funding grant support funder funders sponsor
	sponsors authors author conflict conflicts competing registered preregistered http https www doi abstract supplemental supplementary online
	nct isrctn crd actrn umin ntr drks irct pactr kct tctr jrct jrcts chictr ctri eudract`)

func isNotice(s string) bool {
	s = strings.TrimLeft(s, `(["“`)
	if startsCopyright(s) || strings.HasPrefix(s, "©") {
		return true
	}
	cued := len(s) < maxHeading && strings.Contains(s, ";") && strings.Contains(s, ":") // as a citation is
	for i := 0; i < min(len(s), 200) && !cued; i++ {
		word := run(s[i:], isLetter)
		cued = lookup(noticeCues, word)
		i += len(word)
	}
	return cued && notice.MatchString(strings.Join(strings.Fields(s), " "))
}

// hideNotices hides the pieces that are notices or markers, and reports whether
// the text was cut short.
func hideNotices(text string, pieces []piece) (truncated bool) {
	afterCopyright := false
	for i := range pieces {
		p := &pieces[i]
		if p.Empty() {
			continue
		}
		s := text[p.Start:p.End]
		bare := strings.TrimLeft(s, "([")
		truncated = truncated || isTruncation(bare)
		copyright := startsCopyright(s) || strings.HasPrefix(s, "©")
		if copyright && i == 0 {
			if size := leadingCopyrightSize(s); size > 0 {
				p.Start += size
				continue
			}
		}
		switch {
		case copyright:
			p.hidden, afterCopyright = true, true
		case len(bare) < len(s) && isMarker(s) || isNotice(s):
			p.hidden = true
		case afterCopyright && len(p.heads) == 0 && !p.newPara && isImprint(s):
			p.hidden = true
		default:
			afterCopyright = false
		}
	}
	end := strings.TrimRightFunc(text, isBlank)
	return truncated || strings.HasSuffix(end, "…") || strings.HasSuffix(end, "...")
}

// isImprint reports whether a sentence after a copyright line carries it on, by
// naming a publisher or a journal.
func isImprint(s string) bool {
	if strings.Contains(s, "ublished by") || strings.Contains(s, "Creative Commons") {
		return true
	}
	for word := range strings.FieldsSeq(s) {
		if isLower(word[0]) && !lookup(joiners, word) {
			return false
		}
	}
	return true
}

// leadingCopyright matches a copyright line that runs into the abstract with no
// full stop, as older Scopus records do: "© 2016 Elsevier LtdSoils store carbon."
var leadingCopyright = regexp.MustCompile(`^.{0,120}?(?:Ltd|Inc|LLC|GmbH|AG|B\.V|S\.A|Authors?|Author\(s\)|Society|Association|Group|Press|Nature|IEEE|Heidelberg|Dordrecht|York)\.? ?` +
	`((?:A|[A-Z][\w-]+,?)(?: [A-Z]{2,}\w*)? (?:[a-z][\w-]*,? ){3})`)

func leadingCopyrightSize(s string) int {
	if m := leadingCopyright.FindStringSubmatchIndex(s); m != nil && !strings.Contains(s, "ublished") {
		return m[2]
	}
	return 0
}
