package command

import "keel/internal/lang"

// chineseNames work whatever the owner's language, since a guest's may be another.
var chineseNames = [...]struct{ english, chinese string }{
	{"help", "帮助"},
	{"new", "新建"},
	{"stop", "停止"},
	{"steer", "引导"},
	{"queue", "排队"},
	{"status", "状态"},
	{"model", "模型"},
	{"thinking", "思考"},
	{"permission", "权限"},
	{"compact", "压缩"},
	{"undo", "撤销"},
	{"sessions", "对话"},
	{"search", "搜索"},
	{"cwd", "目录"},
	{"resume", "切换"},
	{"fork", "分支"},
	{"room", "群聊"},
	{"worktrees", "工作树"},
	{"rename", "重命名"},
	{"archive", "归档"},
	{"delete", "删除"},
	{"approvals", "待审批"},
	{"approve", "批准"},
	{"deny", "拒绝"},
	{"answer", "回答"},
	{"rules", "规则"},
	{"revoke", "收回"},
	{"skills", "技能"},
	{"agent", "智能体"},
	{"usage", "用量"},
	{"automations", "自动化"},
	{"plan", "计划"},
	{"plans", "计划表"},
	{"project", "项目"},
	{"cards", "卡片"},
	{"workers", "成员"},
	{"leader", "负责人"},
	{"handbooks", "手册"},
	{"remember", "记住"},
	{"memory", "记忆"},
	{"forget", "忘记"},
	{"reflect", "回顾"},
	{"retention", "保留方式"},
	{"offrecord", "不留痕"},
	{"erase", "抹除"},
	{"more", "更多"},
}

func inEnglish(name string) string {
	for _, names := range chineseNames {
		if names.chinese == name {
			return names.english
		}
	}
	return name
}

func inChinese(name string) string {
	for _, names := range chineseNames {
		if names.english == name {
			return names.chinese
		}
	}
	return ""
}

// alsoCalled ends a command's help, for an owner who reads Chinese.
func alsoCalled(name string) string {
	if alias := inChinese(name); alias != "" && lang.Chinese() {
		return "（/" + alias + "）"
	}
	return ""
}
