package bots

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/missive/missive/protocol"
)

// maxPorts bounds how many of a game server's ports are tried.
const maxPorts = 4

// admission is what the login server gives for the game server.
type admission struct {
	Ticket string `json:"token"`
	Host   string `json:"host"`
	Ports  []int  `json:"ports"`
}

// logIn goes through the login server and into the game, and returns that link.
func (b *Bot) logIn(ctx context.Context, route Route) (game *link, err error) {
	if !route.Account.Token.IsSet() {
		return nil, final("the account has no token; give it one")
	}
	b.options.Secrets.Hold(route.Account.Token)
	pass, err := b.getAdmission(ctx, route)
	if err != nil {
		return nil, err
	}
	err = errors.New("the login server named no port of the game server")
	for _, port := range pass.Ports[:min(len(pass.Ports), maxPorts)] {
		if game, err = b.dial(ctx, route, net.JoinHostPort(pass.Host, strconv.Itoa(port)), gameServer); err == nil {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	if err := b.enterGame(ctx, game, pass.Ticket, route.Account.Character); err != nil {
		game.close()
		return nil, err
	}
	return game, nil
}

func (b *Bot) getAdmission(ctx context.Context, route Route) (*admission, error) {
	l, err := b.dial(ctx, route, route.Address, loginServer)
	if err != nil {
		return nil, err
	}
	defer l.close()
	server, err := b.identify(ctx, l, route.Account)
	if err != nil {
		return nil, err
	}
	reply, err := l.converse(ctx, stepTimeout, "SelectServerRequest", fields{"server": server}, "SelectServerResponse")
	if err != nil {
		return nil, err
	}
	selection, err := read[struct {
		Success *admission `json:"success"`
		Error   enum       `json:"error"`
	}](reply)
	if err == nil && selection.Success == nil {
		err = fmt.Errorf("the login server refused the game server %d: %s", server, selection.Error)
	}
	return selection.Success, err
}

type identification struct {
	Success *struct {
		List struct {
			Servers []struct {
				Server struct {
					ID     int  `json:"id"`
					Status enum `json:"status"`
				} `json:"server"`
			} `json:"servers"`
		} `json:"server_list"`
	} `json:"success"`
	Error struct {
		Reason enum `json:"reason"`
	} `json:"error"`
}

// identify shows the token, and returns the id of the game server to go to.
func (b *Bot) identify(ctx context.Context, l *link, account *Account) (server int, err error) {
	// The short name would mean the game server's message.
	request := "IdentificationRequest"
	for _, m := range l.envelope.Message.Build().Messages {
		if m.Login && m.ShortName == request {
			request = m.FullName
		}
	}
	reply, err := l.converse(ctx, stepTimeout, request,
		fields{"client_version": account.ClientVersion, "tokenRequest": fields{"token": account.Token.Reveal()}}, "IdentificationResponse")
	if err != nil {
		return 0, err
	}
	answer, err := read[identification](reply)
	switch {
	case err != nil:
		return 0, err
	case answer.Success == nil && answer.Error.Reason == "ALREADY_CONNECTED":
		// After a dropped link, the server may not have noticed yet.
		return 0, errors.New("the login server refused the account: ALREADY_CONNECTED")
	case answer.Success == nil:
		return 0, final("the login server refused the account's token: %s", answer.Error.Reason)
	}
	var listed []int
	for _, entry := range answer.Success.List.Servers {
		if account.Server == entry.Server.ID || account.Server == 0 && entry.Server.Status == "ONLINE" {
			return entry.Server.ID, nil
		}
		listed = append(listed, entry.Server.ID)
	}
	switch {
	case account.Server == 0:
		return 0, errors.New("the login server lists no game server that is online")
	case len(listed) > 0:
		return 0, final("there is no game server %d; the login server lists %v", account.Server, listed)
	default:
		return account.Server, nil
	}
}

func (b *Bot) enterGame(ctx context.Context, l *link, ticket, characterName string) error {
	const refused = "AuthenticationTicketRefusedEvent"
	reply, err := l.converse(ctx, stepTimeout, "IdentificationRequest",
		fields{"ticket_key": ticket, "language_code": "en"}, "AuthenticationTicketAcceptedEvent", refused)
	if err != nil {
		return err
	}
	if reply.Name() == refused {
		return errors.New("the game server refused the ticket")
	}
	if err := b.selectCharacter(ctx, l, characterName); err != nil {
		return err
	}
	if _, err := l.converse(ctx, stepTimeout, "ContextCreationRequest", nil, "MapCurrentEvent"); err != nil {
		return err
	}
	<-l.mapChanged // signalled by that event, and dealt with here
	return b.lookAround(ctx, l)
}

func (b *Bot) selectCharacter(ctx context.Context, l *link, name string) error {
	reply, err := l.converse(ctx, stepTimeout, "CharacterListRequest", nil, "CharacterListEvent")
	if err != nil {
		return err
	}
	list, err := read[struct {
		Characters []character `json:"characters"`
	}](reply)
	if err != nil {
		return err
	}
	chosen, err := choose(list.Characters, name)
	if err != nil {
		return err
	}
	b.mu.Lock()
	b.world.character = chosen
	b.mu.Unlock()

	const selection = "CharacterSelectionEvent"
	request, err := l.compose("CharacterSelectionRequest", fields{"character_id": chosen.ID})
	if err != nil {
		return err
	}
	// A successful selection is followed by the end of loading; a failed one is the end.
	expect := l.expecting(request, selection, "CharacterLoadingCompleteEvent")
	expect.accepts = func(frame protocol.Frame) bool {
		event, _ := read[selectionEvent](frame)
		return event.Success == nil
	}
	if reply, err = l.exchange(ctx, stepTimeout, request, expect); err == nil && reply.Name() == selection {
		return final("the game server refused the character %q", chosen.Basics.Name)
	}
	return err
}

func choose(characters []character, name string) (character, error) {
	if len(characters) == 0 {
		return character{}, final("the account has no character on this server")
	}
	if i := slices.IndexFunc(characters, func(c character) bool { return name == "" || strings.EqualFold(c.Basics.Name, name) }); i >= 0 {
		return characters[i], nil
	}
	var names []string
	for _, c := range characters[:min(len(characters), maxArrivedNames)] {
		names = append(names, c.Basics.Name)
	}
	return character{}, final("the account has no character named %q; it has %q", name, names)
}

func (b *Bot) lookAround(ctx context.Context, l *link) error {
	_, err := l.converse(ctx, stepTimeout, "MapInformationRequest", fields{"map_id": id(b.Status().Map)}, "MapComplementaryInformationEvent")
	return err
}
