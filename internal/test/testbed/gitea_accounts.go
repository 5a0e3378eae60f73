package testbed

import (
	"crypto/rand"
	"fmt"

	"code.gitea.io/sdk/gitea"
)

// User is a Gitea account. Its token has every scope.
type User struct {
	Name, Password, Token string
	// Client calls Gitea as this user. It sends the password, which is quick to
	// check. Gitea hashes a token 10,000 times at every request.
	Client *gitea.Client
}

// Repo is a Gitea repository.
type Repo struct {
	ID          int64
	Owner, Name string
	admin       *gitea.Client
}

// NewUser makes an ordinary account.
func (g *Gitea) NewUser(name string) (*User, error) {
	password := rand.Text()
	_, _, err := g.Admin.Client.AdminCreateUser(gitea.CreateUserOption{
		Username:           name,
		Email:              name + "@example.com",
		Password:           password,
		MustChangePassword: new(false),
	})
	if err != nil {
		return nil, fmt.Errorf("create the user %s: %w", name, err)
	}
	return g.logIn(name, password)
}

func (g *Gitea) logIn(name, password string) (*User, error) {
	user := &User{Name: name, Password: password}
	var err error
	user.Token, err = g.NewToken(user, gitea.AccessTokenScopeAll)
	if err != nil {
		return nil, err
	}
	user.Client, err = gitea.NewClient(g.URL, gitea.SetBasicAuth(name, password))
	return user, err
}

// NewToken gives a user another token, with just these scopes.
func (g *Gitea) NewToken(user *User, scopes ...gitea.AccessTokenScope) (string, error) {
	client, err := gitea.NewClient(g.URL, gitea.SetBasicAuth(user.Name, user.Password))
	if err != nil {
		return "", err
	}
	token, _, err := client.CreateAccessToken(gitea.CreateAccessTokenOption{Name: rand.Text(), Scopes: scopes})
	if err != nil {
		return "", fmt.Errorf("create a token for %s: %w", user.Name, err)
	}
	return token.Token, nil
}

// NewOrg makes a public organisation that the user owns.
func (u *User) NewOrg(name string) error {
	options := gitea.CreateOrgOption{Name: name, Visibility: gitea.VisibleTypePublic}
	if _, _, err := u.Client.CreateOrg(options); err != nil {
		return fmt.Errorf("create the organisation %s: %w", name, err)
	}
	return nil
}

// NewRepo makes an empty public repository, in the user's own name or in that
// of one of their organisations.
func (u *User) NewRepo(owner, name string) (*Repo, error) {
	var made *gitea.Repository
	var err error
	options := gitea.CreateRepoOption{Name: name}
	if owner == u.Name {
		made, _, err = u.Client.CreateRepo(options)
	} else {
		made, _, err = u.Client.CreateOrgRepo(owner, options)
	}
	if err != nil {
		return nil, fmt.Errorf("create the repository %s/%s: %w", owner, name, err)
	}
	return &Repo{ID: made.ID, Owner: owner, Name: name, admin: u.Client}, nil
}

// String returns owner/name.
func (r *Repo) String() string { return r.Owner + "/" + r.Name }

// MakePrivate hides the repository from all but its collaborators.
func (r *Repo) MakePrivate() error {
	if _, _, err := r.admin.EditRepo(r.Owner, r.Name, gitea.EditRepoOption{Private: new(true)}); err != nil {
		return fmt.Errorf("make %s private: %w", r, err)
	}
	return nil
}

// AddCollaborator gives a user access, or changes the access that they have.
func (r *Repo) AddCollaborator(user *User, access gitea.AccessMode) error {
	options := gitea.AddCollaboratorOption{Permission: &access}
	if _, err := r.admin.AddCollaborator(r.Owner, r.Name, user.Name, options); err != nil {
		return fmt.Errorf("add %s to %s: %w", user.Name, r, err)
	}
	return nil
}

// AddWebhook sends the repository's issue and comment events to a URL, and
// returns the webhook's id.
func (r *Repo) AddWebhook(url, secret string) (int64, error) {
	hook, _, err := r.admin.CreateRepoHook(r.Owner, r.Name, gitea.CreateHookOption{
		Type:   gitea.HookTypeGitea,
		Config: map[string]string{"url": url, "content_type": "json", "secret": secret},
		Events: []string{"issues", "issue_assign", "issue_label", "issue_milestone", "issue_comment"},
		Active: true,
	})
	if err != nil {
		return 0, fmt.Errorf("add a webhook to %s: %w", r, err)
	}
	return hook.ID, nil
}

// Team is an organisation's public repository, and one account for each level of access to it.
type Team struct {
	Repo *Repo
	// Owner owns the organisation, Member and Bot may write to the repository,
	// and Stranger has only an account.
	Owner, Member, Bot, Stranger *User
}

// NewTeam makes an organisation with a repository "shop", and its people. The
// suffix ends each of their names, so that teams can share a server.
func (g *Gitea) NewTeam(suffix string) (*Team, error) {
	owner, err := g.NewUser("owner" + suffix)
	if err != nil {
		return nil, err
	}
	member, err := g.NewUser("member" + suffix)
	if err != nil {
		return nil, err
	}
	bot, err := g.NewUser("pointbot" + suffix)
	if err != nil {
		return nil, err
	}
	stranger, err := g.NewUser("stranger" + suffix)
	if err != nil {
		return nil, err
	}
	if err := owner.NewOrg("acme" + suffix); err != nil {
		return nil, err
	}
	repo, err := owner.NewRepo("acme"+suffix, "shop")
	if err != nil {
		return nil, err
	}
	for _, user := range []*User{member, bot} {
		if err := repo.AddCollaborator(user, gitea.AccessModeWrite); err != nil {
			return nil, err
		}
	}
	return &Team{
		Repo:     repo,
		Owner:    owner,
		Member:   member,
		Bot:      bot,
		Stranger: stranger,
	}, nil
}
