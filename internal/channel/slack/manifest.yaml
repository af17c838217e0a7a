display_information:
  name: Keel
features:
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: Keel
  slash_commands:
    - command: /keel
      description: Give Keel a command
      usage_hint: help
oauth_config:
  scopes:
    bot: [channels:history, chat:write, commands, files:read, files:write,
      groups:history, im:history, mpim:history, reactions:write, users:read]
settings:
  socket_mode_enabled: true
  interactivity:
    is_enabled: true
  event_subscriptions:
    bot_events: [message.channels, message.groups, message.im, message.mpim]
