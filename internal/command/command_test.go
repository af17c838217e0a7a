package command

import "testing"

func TestParseGivesTheEnglishName(t *testing.T) {
	for line, want := range map[string][2]string{
		"/New": {"new"}, "/新建": {"new"}, "／停止": {"stop"}, "／stop": {"stop"}, "/目录\u3000~/项目": {"cwd", "~/项目"},
		"新建": {}, "/etc/hosts is wrong": {}, "／": {},
	} {
		if name, args, ok := Parse(line); ok != (want[0] != "") || ok && [2]string{name, args} != want {
			t.Errorf("%q gave %q, %q, %v", line, name, args, ok)
		}
	}
}
