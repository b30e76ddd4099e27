// The path puts this module inside the scanner's tree, so that it can import the
// scanner's internal packages. Being a module keeps gonum out of the service.
module github.com/skillvet/skillvet/scanner/training

go 1.26.8

replace github.com/skillvet/skillvet => ../

require (
	github.com/alecthomas/kong v1.17.0
	github.com/skillvet/skillvet v0.0.0
	go.yaml.in/yaml/v4 v4.0.0
	gonum.org/v1/gonum v0.17.0
)

require (
	github.com/pelletier/go-toml/v2 v2.4.3 // indirect
	github.com/wlynxg/chardet v1.0.5 // indirect
	github.com/yuin/goldmark/v2 v2.1.16 // indirect
	golang.org/x/net v0.63.0 // indirect
	golang.org/x/text v0.44.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
	mvdan.cc/sh/v3 v3.14.1 // indirect
)
