package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/skillvet/skillvet/internal/format/sariftest"
)

func readProjectFile(t *testing.T, name string) string {
	data, err := os.ReadFile(filepath.Join("..", "..", name))
	must(t, err)
	return string(data)
}

// shell runs a script as CI systems do, and returns its exit status and output.
func shell(t *testing.T, script string) outcome {
	command := exec.Command("bash", "-eo", "pipefail", "-c", script)
	out, err := command.Output()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	return outcome{status: exitStatus(command.ProcessState.ExitCode()), out: string(out)}
}

type actionDefinition struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []yaml.Node }
}

func readAction(t *testing.T) (action actionDefinition) {
	must(t, yaml.Unmarshal([]byte(readProjectFile(t, "action.yml")), &action))
	return action
}

func TestActionScansAndReports(t *testing.T) {
	action := readAction(t)
	var step struct {
		Run string
		Env map[string]string
	}
	must(t, action.Runs.Steps[len(action.Runs.Steps)-1].Decode(&step))
	enterWorkspace(t)
	temp := installProgram(t)
	t.Setenv("RUNNER_TEMP", temp)
	t.Setenv("GITHUB_OUTPUT", filepath.Join(temp, "output"))
	t.Setenv("GITHUB_STEP_SUMMARY", filepath.Join(temp, "summary"))
	for name, expression := range step.Env {
		t.Setenv(name, action.Inputs[strings.TrimPrefix(strings.Trim(expression, "${} "), "inputs.")].Default)
	}

	shell(t, step.Run).expect(t, exitFindings, "3 skills: 1 pass, 1 review, 1 block")
	shell(t, `cat "$GITHUB_STEP_SUMMARY"`).expect(t, exitPass, "### Block: `skills/block`")
	sariftest.Check(t, []byte(shell(t, `cat "$(sed -n s/^sarif-file=//p "$GITHUB_OUTPUT")"`).out))

	t.Setenv("SCAN_PATHS", "skills/pass\nskills/review\n")
	t.Setenv("SKILLVET_FAIL_ON", "block")
	shell(t, step.Run).expect(t, exitPass, "2 skills")
}

func TestActionBuildsAnExeOnWindows(t *testing.T) {
	var step struct{ Run string }
	must(t, readAction(t).Runs.Steps[1].Decode(&step))
	t.Chdir(t.TempDir())
	writeFile(t, "go.mod", "module example.invalid/action\n")
	writeFile(t, "cmd/skillvet/main.go", "package main\n\nfunc main() {}\n")
	// With -n, go prints what it would do.
	shell(t, "exec 2>&1; export GITHUB_ACTION_PATH=. RUNNER_TEMP=/runner GOOS=windows GOFLAGS=-n\n"+step.Run).expect(t, exitPass, " /runner/skillvet.exe\n")
}

// actionlint reads workflows only, so it gets the example with the action as a
// local one, and the action's own steps as a reusable workflow.
func TestActionPassesActionlint(t *testing.T) {
	if _, err := exec.LookPath("actionlint"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("actionlint is not installed")
	}
	action := readAction(t)
	steps, err := yaml.Marshal(action.Runs.Steps)
	must(t, err)
	inlined := "on:\n  workflow_call:\n    inputs:\n"
	for name := range action.Inputs {
		inlined += "      " + name + ": {type: string}\n"
	}
	inlined += "jobs:\n  action:\n    runs-on: ubuntu-latest\n    steps:\n      " + strings.ReplaceAll(string(steps), "\n", "\n      ")
	example := strings.Replace(readProjectFile(t, "examples/github/skills.yml"), "skillvet/skillvet@main", "./", 1)
	definition := readProjectFile(t, "action.yml")

	t.Chdir(t.TempDir())
	writeFile(t, "action.yml", definition)
	writeFile(t, ".github/workflows/example.yml", example)
	writeFile(t, ".github/workflows/inlined.yml", inlined)
	shell(t, "mkdir .git && actionlint 2>&1").expect(t, exitPass)
}

func TestPreCommitHooks(t *testing.T) {
	var hooks []struct{ Entry string }
	must(t, yaml.Unmarshal([]byte(readProjectFile(t, ".pre-commit-hooks.yaml")), &hooks))
	enterWorkspace(t)
	installProgram(t)
	for _, hook := range []struct{ Entry string }{hooks[0], hooks[len(hooks)-1]} {
		shell(t, hook.Entry+" README.md skills/pass/SKILL.md").expect(t, exitPass, "PASS")
		shell(t, hook.Entry+" skills/review/SKILL.md").expect(t, exitFindings, "REVIEW")
	}
}

func TestClawScanProfileGatesAllButAPass(t *testing.T) {
	var config struct {
		Profiles map[string]struct {
			Scanners []struct {
				Command string
				Gate    struct {
					Rules           []struct{ Path, Equals, Action string }
					BlockOnExitCode exitStatus `yaml:"blockOnExitCode"`
				}
			}
		}
	}
	must(t, yaml.Unmarshal([]byte(readProjectFile(t, "examples/clawscan/clawscan.yml")), &config))
	profile := config.Profiles["skillvet"].Scanners[0]
	enterWorkspace(t)
	installProgram(t)
	for _, name := range []string{"pass", "review", "block", "missing"} {
		o := shell(t, strings.ReplaceAll(profile.Command, "{{target}}", "skills/"+name))
		blocked := o.status == profile.Gate.BlockOnExitCode
		for _, rule := range profile.Gate.Rules {
			blocked = blocked || rule.Action == "block" && strings.Contains(o.out, `"`+rule.Path+`":"`+rule.Equals+`"`)
		}
		if len(verdicts(t, o)) != 1 || blocked == (name == "pass") {
			t.Errorf("%s: blocked is %t after %s", name, blocked, o.out)
		}
	}
}
