package media

import (
	"fmt"

	"keel/internal/tool"
	"keel/internal/tool/files"
	"keel/internal/workspace"
)

// A place is where a result will be saved. It is checked before anything is paid for.
type place struct {
	ws     workspace.Workspace
	path   string
	before []byte
}

func reserve(ws workspace.Workspace, path string, overwrite bool) (p place, err error) {
	p.ws = ws
	if p.path, err = ws.Resolve(path, workspace.Write); err != nil {
		return p, err
	}
	if err = files.CheckNotGits(ws, p.path); err != nil {
		return p, err
	}
	if p.before, err = ws.Load(p.path); p.before != nil && !overwrite {
		err = fmt.Errorf("%s exists, so nothing was made. Choose another name", ws.Show(p.path))
	}
	return p, err
}

// fill saves a result and gives it to the user, who gets it even if it cannot be saved.
func (p place) fill(data []byte, remark string) tool.Result {
	defer workspace.Lock(p.path)()
	shown := p.ws.Show(p.path)
	change := tool.Change{Path: p.path, Before: p.before, After: data, NewDirs: workspace.MissingDirs(p.path)}
	result := tool.Result{Presented: &tool.File{Path: shown, Data: data}}
	if err := p.ws.Replace(p.path, p.before, data); err != nil {
		result.Text = fmt.Sprintf("The user has been given it, but it was not saved: %v", err)
	} else {
		result.Text, result.Changes = "Saved as "+shown+". The user has been given it, so do not present it.", []tool.Change{change}
	}
	result.Text = tool.Lines(result.Text, remark)
	return result
}
