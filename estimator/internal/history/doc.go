// Package history forecasts a story's points from the points that its team gave
// to earlier issues.
//
// # Stages
//
// A forecast is a distribution: a probability for each value of the team's scale.
// It is made in four stages, and each stage starts from the result of the one before.
//
//  1. Habits (habits.go) count which points the team has been giving lately.
//  2. Wording (wording.go) moves that forecast up or down, by what the story's
//     words and length have meant on this team.
//  3. The most similar issues vote for their own points (vote.go). The fewer and
//     the less similar they are, the more is left of the forecast of stage 2.
//  4. The language model's answer is blended in, if there is one (forecast.go and
//     model.go).
//
// The estimate is the median of the last distribution. Its confidence depends on
// how often estimates that seemed as sure were right (calibration.go).
//
// # Forecasters, trials and losses
//
// Stages 1, 3 and 4 can each be done in several ways, and which is best differs
// from team to team. Each way is called a forecaster, and a stage's result is the
// weighted average of its forecasters.
//
// The weights come from trials (train.go). A trial forecasts one of the team's own
// issues from earlier issues only, and compares the result with the points that the
// team gave. How far a forecaster was off is its loss, and the more loss it has
// had lately, the less weight it gets (weights.go).
//
// # Order
//
// All that is learned depends only on the latest examples and the order in which
// they were created. It does not matter when, or in what batches, they arrive.
//
// The numbers that were tuned on real teams are in tuning.go.
package history
