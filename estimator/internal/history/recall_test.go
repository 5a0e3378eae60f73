package history_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pointbot/estimator/internal/history"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
)

// chores are a team's ordinary issues, of 1 to 5 points.
func chores(count int) (examples []history.Example) {
	titles := []string{
		"Fix the typo in the footer",
		"Add a tooltip to the save button",
		"Show the order number in the receipt",
		"Update the copyright year",
		"Sort the member list by name",
		"Rename the settings tab",
		"Hide the banner on small screens",
		"Validate postcodes at checkout",
		"Log failed sign-ins",
		"Change the colour of the header",
		"Link to the help page from the menu",
		"Trim spaces in the search box",
		"Add a favicon",
	}
	for i := range count {
		examples = append(examples, history.Example{
			ID:     fmt.Sprint("chore-", i),
			Story:  story.Story{Title: titles[i%len(titles)]},
			Points: []points.Given{1, 2, 3, 2, 1, 5, 2}[i%7],
		})
	}
	return examples
}

func TestAKindOfIssueGetsItsPoints(t *testing.T) {
	// The last title of each kind is the new issue.
	for name, titles := range map[string][]string{
		"one word differs": {
			"Migrate the billing database to PostgreSQL", "Migrate the orders database to PostgreSQL",
			"Migrate the users database to PostgreSQL", "Migrate the catalogue database to PostgreSQL",
		},
		"loosely worded": {
			"Integrate the Stripe payment provider", "Payment provider integration for Adyen", "Integrate Klarna as a payment provider",
			"New payment provider: integrate Mollie", "Integrate the PayPal payment provider",
		},
		"Russian":  {"Миграция базы данных заказов", "Миграция базы данных клиентов", "Миграция базы данных склада", "МИГРАЦИЯ базы данных платежей"},
		"Chinese":  {"迁移订单数据库到新集群", "迁移用户数据库到新集群", "迁移库存数据库到新集群", "迁移支付数据库到新集群"},
		"Japanese": {"注文データベースを移行する", "顧客データベースを移行する", "在庫データベースを移行する", "決済ﾃﾞｰﾀﾍﾞｰｽを移行する"},
		"Thai":     {"ย้ายฐานข้อมูลคำสั่งซื้อ", "ย้ายฐานข้อมูลลูกค้า", "ย้ายฐานข้อมูลสินค้า", "ย้ายฐานข้อมูลการเงิน"},
	} {
		for _, others := range []int{7, 15, 27, 200} {
			for _, apart := range []time.Duration{time.Second, 72 * time.Hour} {
				for _, place := range []int{0, others / 2, others} {
					examples, last := chores(others), len(titles)-1
					for i, title := range titles[:last] {
						kind := history.Example{
							ID:     fmt.Sprint("kind-", i),
							Story:  story.Story{Title: title},
							Points: 13,
						}
						examples = slices.Insert(examples, place, kind)
					}
					for i := range examples {
						examples[i].Created = start.Add(time.Duration(i) * apart)
					}
					h := learned(examples...)
					where := fmt.Sprintf("%s, at %d of %d others %v apart", name, place, others, apart)
					recall := h.Recall(titled(titles[last]))
					for _, model := range []points.Given{noModel, 2} {
						if got := recall.Estimate(model); got.Points != 13 {
							t.Errorf("%s, model %v: got %v from %.2f", where, model, got.Points, got.Chances.Masses())
						}
					}
					if similar := strings.Join(ids(recall.Similar), " "); strings.Count(similar, "kind-") != 3 {
						t.Errorf("%s: similar are %q", where, similar)
					}
					if got := h.Recall(titled("Fix the typo in the menu")).Estimate(noModel).Points; got > 3 {
						t.Errorf("%s: a chore got %v", where, got)
					}
				}
			}
		}
	}
}

func TestATemplateMakesNoIssueSimilar(t *testing.T) {
	const template = "Steps to reproduce: see below. Expected behaviour: it works. Actual behaviour: it does not. Version: latest."
	for _, description := range []string{"", template} {
		examples := chores(13)
		for i := range examples {
			examples[i].Story.Description = description
		}
		asked := story.Story{Title: "Add the audit trail to the API", Description: description}
		recall := learned(examples...).Recall(history.Query{Story: asked})
		if len(recall.Similar) != 0 || len(recall.Shots) != 3 {
			t.Errorf("with description %q: similar %v, shots %v", description, ids(recall.Similar), ids(recall.Shots))
		}
	}
}

func TestPrivateExamplesAreNotShownInPublic(t *testing.T) {
	examples := chores(3)
	for i := range 40 {
		examples = append(examples, history.Example{
			ID:      fmt.Sprint("private-", i),
			Story:   story.Story{Title: "Patch the login exploit"},
			Points:  8,
			Private: true,
		})
	}
	h, query := learned(examples...), titled("Patch the login exploit")
	if similar := ids(h.Recall(query).Similar); strings.Count(fmt.Sprint(similar), "private") != 3 {
		t.Errorf("in private, similar are %v", similar)
	}
	query.Public = true
	recall := h.Recall(query)
	if len(recall.Similar) != 0 || strings.Count(fmt.Sprint(ids(recall.Shots)), "chore") != 3 {
		t.Errorf("in public, similar are %v and shots %v", ids(recall.Similar), ids(recall.Shots))
	}
}

func TestAWordThatTheTeamNeverUsedCanStillHint(t *testing.T) {
	h := learned(team(30, smallSizes)...)
	small := h.Recall(titled("Renaming typos")).Estimate(noModel)
	large := h.Recall(titled("Redesigned architecture")).Estimate(noModel)
	if small.Points >= large.Points {
		t.Errorf("got %v for the small issue and %v for the large", small.Points, large.Points)
	}
}
