package server_test

import (
	"os"
	"testing"

	"github.com/skillvet/skillvet/internal/app/apptest"
)

func TestMain(m *testing.M) { os.Exit(apptest.Main(m)) }
