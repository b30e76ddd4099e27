package main

import (
	"fmt"
	"os"

	"github.com/skillvet/skillvet/internal/threatlist"
)

type indicatorsFlag struct {
	Indicators string `placeholder:"FILE" help:"Also match this threat list: CSV with the columns kind, value, action and reason."`

	list threatlist.List
}

func (f *indicatorsFlag) loadIndicators() error {
	if f.Indicators == "" {
		return nil
	}
	data, err := os.ReadFile(f.Indicators)
	if err != nil {
		return fmt.Errorf("read the indicators: %w", err)
	}
	entries, err := threatlist.ReadCSV(data)
	if err != nil {
		return fmt.Errorf("%s: %w", f.Indicators, err)
	}
	f.list = threatlist.New(entries)
	return nil
}
