// Attacks a monster and fights it with one spell. A bot that has a fight profile follows that.

const group = bot.state.actors.find(({ monster }) => monster);
if (!group) throw new Error('There is no monster on this map.');

const byHand = !bot.state.profile;
const stopPassing = bot.on(
  'FightIsTurnReadyEvent',
  () => byHand && bot.send('FightTurnReadyRequest', { is_ready: true }),
);

await bot.ask('AttackMonsterRequest', { monster_group_id: group.id }, 'FightStartingEvent');
if (byHand) bot.send('FightReadyRequest', { is_ready: true });

for (;;) {
  const next = await bot.waitFor(['FightTurnStartPlayingEvent', 'FightEndEvent'], { timeout: 60_000 });
  if (next.name === 'FightEndEvent') {
    const own = next.fields.results.find((result) => result.fighter_list_entry?.fighter_id === bot.state.characterId);
    log(own?.outcome === 'RESULT_VICTORY' ? 'Won' : 'Lost');
    break;
  }
  if (byHand) {
    await bot.ask('GameActionFightCastOnTargetRequest', { spell_id: settings.spell, target_id: group.id });
    bot.send('FightTurnFinishRequest');
  }
}
stopPassing();
