package config

// An MCPServer is one [mcp.NAME] table.
type MCPServer struct {
	Command []string `toml:"command"`
}

func (c Config) validateMCP() error { return nil }
