package stored

// Outlook is one day's forecast of a milestone or an epic. Its fields are also the columns of the table "outlooks".
// Days are written as 2027-03-01, and an empty one means that there is no such date.
type Outlook struct {
	Day       string   `json:"day"`
	Unit      string   `json:"unit"`
	Remaining float64  `json:"remaining"`
	Done      float64  `json:"done"`
	Total     float64  `json:"total"`
	P50       string   `json:"p50"`
	P85       string   `json:"p85"`
	P95       string   `json:"p95"`
	Due       string   `json:"due"`
	DueChance *float64 `json:"due_chance"`
	Pace      float64  `json:"pace"`
	Share     float64  `json:"share"`
	Growth    float64  `json:"growth"`
	Endless   bool     `json:"endless"`
}

// Watch is what a chat channel has been told of a milestone or an epic. Package slips explains the fields.
type Watch struct {
	Told          Outlook `json:"told,omitzero"`
	NarrowedFrom  string  `json:"narrowed_from,omitempty"`
	NarrowedSpeed float64 `json:"narrowed_speed,omitempty"`
	AtRisk        bool    `json:"at_risk,omitempty"`
	RiskUnheard   bool    `json:"risk_unheard,omitempty"`
	IdlenessTold  bool    `json:"idleness_told,omitempty"`
	Forming       bool    `json:"forming,omitempty"`
	Over          bool    `json:"over,omitempty"`
	Restricted    bool    `json:"restricted,omitempty"`
	HeldLooks     int     `json:"held_looks,omitempty"`
	SteadyLooks   int     `json:"steady_looks,omitempty"`
	HeldTotal     float64 `json:"held_total,omitempty"`
}
