package estimator_test

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ollama/ollama/api"

	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
	"pointbot/internal/test/testbed"
)

// past is a history in which nothing but an issue's number tells its size.
func past(issues int) []estimator.Example {
	examples := make([]estimator.Example, issues)
	for n := range examples {
		examples[n] = estimator.Example{
			StoryID: fmt.Sprint(n),
			Points:  sizeOf(n),
			Created: time.Date(2025, 1, 1+8*n, 0, 0, 0, 0, time.UTC),
			Private: n%2 == 1,
			Story: story.Story{
				Title:       fmt.Sprint("Report no", n),
				Description: strings.Repeat("Accounting wants a monthly file. ", 20),
			},
		}
	}
	return examples
}

func sizeOf(n int) points.Given { return points.Scale{}.At(n * n % 11 % 6) }

var reportNumber = regexp.MustCompile(`Report no(\d+)`)

// numbersIn returns the issues that a prompt shows. The last is the one asked about.
func numbersIn(prompt string) (numbers []int) {
	for _, match := range reportNumber.FindAllStringSubmatch(prompt, -1) {
		n, _ := strconv.Atoi(match[1])
		numbers = append(numbers, n)
	}
	return numbers
}

func knowing(request api.ChatRequest) testbed.Reply {
	numbers := numbersIn(promptOf(request))
	return testbed.Reply{Content: fmt.Sprintf(`{"points": %v}`, sizeOf(numbers[len(numbers)-1]))}
}

func TestTrialsShowOnlyEarlierIssuesAndEarnAGoodModelTheLead(t *testing.T) {
	t.Parallel()
	engine, server := scripted(t, knowing, estimator.Options{Strategy: estimator.Team})
	engine.Learn(past(100)...)
	cost := engine.Try(t.Context(), engine.Untried(estimator.Request{}, 40), nil)
	if len(server.Requests()) != 40 || cost.Grams <= 0 {
		t.Fatalf("%d calls cost %+v", len(server.Requests()), cost)
	}
	for _, request := range server.Requests() {
		numbers := numbersIn(promptOf(request))
		asked := numbers[len(numbers)-1]
		for _, shown := range numbers[:len(numbers)-1] {
			if shown >= asked || asked%2 == 0 && shown%2 == 1 {
				t.Fatalf("the trial of issue %d shows issue %d", asked, shown)
			}
		}
	}
	if left := engine.Untried(estimator.Request{}, 40); len(left) > 0 {
		t.Errorf("%d are still untried", len(left))
	}
	for n := 200; n < 211; n++ {
		got := engine.Size(t.Context(), titled(fmt.Sprint("Report no", n)))
		if got.Points != sizeOf(n) || got.Basis.ModelTrials != 40 {
			t.Errorf("issue %d got %v on the basis %+v", n, got.Points, got.Basis)
		}
	}
}

func TestTheTeamsSampleStaysTheSameFromCallToCall(t *testing.T) {
	t.Parallel()
	engine, server := scripted(t, knowing, estimator.Options{Strategy: estimator.Team})
	examples := past(103)
	engine.Learn(examples[:101]...)
	engine.Size(t.Context(), titled("Report no500"))
	engine.Learn(examples[101:]...)
	engine.Size(t.Context(), titled("Report no7 again"))
	first, second := server.Requests()[0].Messages[0].Content, server.Requests()[1].Messages[0].Content
	if first != second || len(numbersIn(first)) != 40 || !strings.Contains(first, "\n1: Report") ||
		!strings.Contains(first, "\n13: Report") {
		t.Errorf("the system prompts are\n%s\nand\n%s", first, second)
	}
}

func TestTheTeamsSampleShrinksAfterATimeOut(t *testing.T) {
	t.Parallel()
	engine, server := scripted(t, knowing, estimator.Options{Strategy: estimator.Team, Timeout: 200 * time.Millisecond})
	engine.Learn(past(100)...)
	release := server.Hold()
	engine.Size(t.Context(), titled("Report no500"))
	release()
	engine.Size(t.Context(), titled("Report no500"))
	first := server.Requests()[0].Messages[0].Content
	second := server.Requests()[1].Messages[0].Content
	if len(second) > len(first)*2/3 {
		t.Errorf("the system prompt went from %d bytes to %d", len(first), len(second))
	}
}

func TestARequestWithoutTheModelGetsTheHistorysEstimate(t *testing.T) {
	t.Parallel()
	engine, server := scripted(t, knowing, estimator.Options{Strategy: estimator.Rubric})
	historyAlone := mustNew(t, estimator.Options{Model: estimator.NoModel})
	engine.Learn(past(30)...)
	historyAlone.Learn(past(30)...)
	request := titled("Report no31")
	want := historyAlone.Size(t.Context(), request)

	request.WithoutModel = true
	got := engine.SizeAll(t.Context(), []estimator.Request{request}, nil)[0]
	if got.Chances != want.Chances || got.Model != estimator.NoModel || got.Failure.Cause != "" {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if _, err := engine.Propose(t.Context(), request); err == nil || len(server.Requests()) > 0 {
		t.Errorf("the model got %d requests, and a split gave %v", len(server.Requests()), err)
	}
}

func TestTheModelsTrialsReachFurtherBackThanTheRecord(t *testing.T) {
	t.Parallel()
	var history estimator.History
	for n, example := range past(500) {
		if n%10 == 5 {
			example.ModelAnswer = 3
		}
		history.Learn(example)
	}
	track := history.Track(points.Scale{})
	if len(track.Trials) != 200 || len(track.ModelTrials) != 50 || track.ModelTrials[0].StoryID != "495" {
		t.Fatalf("there are %d trials, and the model's are %+v", len(track.Trials), track.ModelTrials)
	}
	if latest := track.ModelTrials[0]; latest.ModelPoints != 3 || latest.WithoutModel == 0 {
		t.Errorf("the latest is %+v", latest)
	}
}
