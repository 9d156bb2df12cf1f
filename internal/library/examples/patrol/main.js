// Walks a round of cells, and says who is around.

for (let round = 1; round <= settings.rounds; round++) {
  for (const cell of settings.cells) {
    if (cell !== bot.state.cell) await bot.move(cell);
    await sleep(settings.pause);
  }
  const players = bot.state.actors.flatMap(({ name }) => name ?? []);
  log(`Round ${round}: met ${players.join(', ') || 'no one'}`);
}
