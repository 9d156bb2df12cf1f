package gamedata

// Read is Query without the check of its text.
var Read = (*Data).read
