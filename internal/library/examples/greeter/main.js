// Answers private messages until it is stopped.

/** Each player gets one answer, so that two greeters do not talk for ever. */
const answered = new Set();

bot.on('ChatChannelMessageEvent', ({ fields }) => {
  if (fields.channel !== 'PRIVATE' || answered.has(fields.sender_name)) return;
  answered.add(fields.sender_name);
  bot.send('ChatPrivateMessageRequest', { name: fields.sender_name, content: settings.answer });
  log('Answered', fields.sender_name);
});
log('Waiting for private messages');
