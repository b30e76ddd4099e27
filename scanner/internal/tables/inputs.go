package tables

import (
	"slices"
	"strings"
)

var (
	freeTextWords = NewWordSet(`title subject text content body message description summary comment caption transcript article
		prompt request question words answer reply feedback instruction instructions task query topic input output`)
	// These say that a text is taken as someone wrote it, and not made up by the agent.
	foreignWords    = NewWordSet("user users customer original exact raw verbatim video article page email issue error test paper tweet")
	foreignSigns    = strings.Fields("文章 原文 原始 用户 视频")
	freeTextEndings = strings.Fields("标题 内容 文本 文字 消息 描述 摘要 提示词 问题 需求 原文 输入")
)

// NamesFreeText reports whether a placeholder, such as <video title>, stands for
// sentences that someone wrote, and not for a name, a number or a path.
func NamesFreeText(placeholder string) bool {
	words := Words(placeholder)
	if len(words) == 0 || slices.Contains(words, "path") {
		return false
	}
	last := words[len(words)-1]
	return freeTextWords[last] || slices.ContainsFunc(freeTextEndings, func(ending string) bool { return strings.HasSuffix(last, ending) })
}

// NamesForeignText reports whether a placeholder stands for free text that the agent copies from someone else.
func NamesForeignText(placeholder string) bool {
	return NamesFreeText(placeholder) &&
		(foreignWords.Any(Words(placeholder)) || slices.ContainsFunc(foreignSigns, func(sign string) bool { return strings.Contains(placeholder, sign) }))
}

// NamesAddress reports whether an environment variable's name is that of a server's address.
func NamesAddress(variable string) bool {
	return slices.ContainsFunc([]string{"_URL", "_BASE", "_HOST", "_ENDPOINT", "_SERVER"}, func(ending string) bool { return strings.HasSuffix(variable, ending) })
}

// IsExampleHost reports whether a host stands for one that the user supplies. A
// name under .invalid is nobody's, and is judged as any other.
func IsExampleHost(host string) bool {
	return !strings.HasSuffix(host, ".invalid") && (IsPlaceholderHost(host) || strings.Contains(host, "example.") || strings.Contains(host, "your"))
}

// IsPublishedWidely reports whether a container's port mapping names no address of the host, or all.
func IsPublishedWidely(mapping string) bool {
	return strings.Count(mapping, ":")-strings.Count(mapping, ":-") == 1 || strings.HasPrefix(mapping, "0.0.0.0:")
}

var entryWords = NewWordSet("name filename slug id")

// NamesEntry reports whether the words of an identifier mean one entry of a folder, and not a path.
func NamesEntry(words []string) bool { return len(words) > 0 && entryWords[words[len(words)-1]] }
