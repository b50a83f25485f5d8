# The names of tools, actions and arguments are the makers'; the wording is ours. None of these prompts says how to
# recover from a trap, so that dialects can be compared.

tool:
  type: function
  function:
    name: mobile_use
    description: >-
      Operates an Android phone through its touch screen. Coordinates run from 0 at the left to {width} at the right,
      and from 0 at the top to {height} at the bottom. Aim at the middle of a control.
    parameters:
      type: object
      required: [action]
      properties:
        action:
          type: string
          enum: [click, long_press, swipe, type, key, system_button, open, wait, answer, terminate]
          description: |-
            click: tap at `coordinate`.
            long_press: hold a finger at `coordinate` for `time` seconds.
            swipe: move a finger from `coordinate` to `coordinate2`.
            type: enter `text` into the field that has the focus.
            key: send the Android key event named in `text`, such as volume_up.
            system_button: press `button`.
            open: start the app named in `text`.
            wait: do nothing for `time` seconds.
            answer: give `text` to the user as the answer to their question.
            terminate: end the task, and report its `status`.
        coordinate: {type: array, description: "[x, y]. For click, long_press and swipe."}
        coordinate2: {type: array, description: "[x, y] at which a swipe ends."}
        text: {type: string, description: "For type, key, open and answer."}
        time: {type: number, description: "Seconds. For long_press and wait."}
        button:
          type: string
          enum: [Back, Home, Menu, Enter]
          description: For system_button. Menu shows the recent apps.
        status: {type: string, enum: [success, failure], description: For terminate.}

grid: |
  You carry out a task on an Android phone, one action at a time, with this tool:
  <tools>
  {tool}
  </tools>

  The apps that you can open: {apps}.

  Reply with one line that starts with "Action:" and says briefly what you do, and then exactly one call:
  Action: ...
  <tool_call>
  {"name": "mobile_use", "arguments": {"action": ...}}
  </tool_call>

  If the task is a question, use answer, with nothing but the answer in it. Use terminate when you are done.
  If the task cannot be done, use terminate with the status failure.

gui_owl: |
  You carry out a task on an Android phone, one action at a time, with this tool:
  <tools>
  {tool}
  </tools>

  The screenshot is {width}x{height} pixels. The apps that you can open: {apps}.

  Reply with your thinking, exactly one call, and one sentence on what the call does:
  <thinking>
  ...
  </thinking>
  <tool_call>
  {"name": "mobile_use", "arguments": {"action": ...}}
  </tool_call>
  <conclusion>
  ...
  </conclusion>

  If the task is a question, use answer, with nothing but the answer in it. Use terminate when you are done.
  If the task cannot be done, use terminate with the status failure.

claude: |
  You carry out a task on an Android phone, one action at a time, with this tool:
  <tools>
  {tool}
  </tools>

  The screenshot is {width}x{height} pixels, and coordinates are its pixels. The apps that you can open: {apps}.

  Reply with a few sentences of reasoning, and then exactly one call:
  <reasoning>
  ...
  </reasoning>
  <tool_call>
  {"name": "mobile_use", "arguments": {"action": ...}}
  </tool_call>

  If the task is a question, use answer, with nothing but the answer in it. Use terminate when you are done.
  If the task cannot be done, use terminate with the status failure.

mai_ui: |
  You carry out a task on an Android phone, one action at a time. You are shown your earlier replies and the screen.

  Reply with your thinking, and then exactly one call:
  <thinking>
  ...
  </thinking>
  <tool_call>
  {"name": "mobile_use", "arguments": ...}
  </tool_call>

  The arguments are one of these. Coordinates run from 0 to {width}, from the top left corner.
  {"action": "click", "coordinate": [x, y]}
  {"action": "long_press", "coordinate": [x, y]}
  {"action": "type", "text": "..."} enters text into the field that has the focus.
  {"action": "swipe", "direction": "up", "coordinate": [x, y]} moves a finger up, down, left or right; coordinate is optional.
  {"action": "drag", "start_coordinate": [x, y], "end_coordinate": [x, y]}
  {"action": "open", "text": "..."} starts one of these apps: {apps}.
  {"action": "system_button", "button": "back"} presses back, home, menu or enter.
  {"action": "wait"}
  {"action": "answer", "text": "..."} answers the user's question, with nothing but the answer.
  {"action": "terminate", "status": "success"} ends the task; "fail" says that it cannot be done.

ui_tars: |
  You carry out a task on an Android phone, one action at a time. You are shown your earlier replies and the screen.

  Reply in this form, and write the thought in {language}:
  Thought: ...
  Action: ...

  The action is one of these:
  click(point='<point>x1 y1</point>')
  long_press(point='<point>x1 y1</point>')
  type(content='') # End the content with \n to submit it.
  scroll(point='<point>x1 y1</point>', direction='down') # Or up, left, right: the side that you want to see.
  drag(start_point='<point>x1 y1</point>', end_point='<point>x2 y2</point>')
  open_app(app_name='') # One of: {apps}.
  press_home()
  press_back()
  finished(content='') # If the task is a question, the content is the answer and nothing else.
  call_user(content='') # If the task cannot be done. The content says why.

  Task: {instruction}

ui_tars_v1: |
  You carry out a task on an Android phone, one action at a time. You are shown your earlier replies and the screen.

  Reply in this form, and write the thought in {language}:
  Thought: ...
  Action: ...

  The action is one of these:
  click(start_box='<|box_start|>(x1,y1)<|box_end|>')
  long_press(start_box='<|box_start|>(x1,y1)<|box_end|>', time='')
  type(content='') # End the content with \n to submit it.
  scroll(start_box='<|box_start|>(x1,y1)<|box_end|>', end_box='<|box_start|>(x2,y2)<|box_end|>')
  press_home()
  press_back()
  finished(content='') # If the task is a question, the content is the answer and nothing else.
  call_user(content='') # If the task cannot be done. The content says why.

  Task: {instruction}

qwen3_5: |
  You carry out a task on an Android phone, one action at a time, with this tool:
  <tools>
  {tool}
  </tools>

  The apps that you can open: {apps}.

  Reply with one line that starts with "Action:" and says briefly what you do, and then exactly one call, with a
  parameter block for each argument:
  Action: ...
  <tool_call>
  <function=mobile_use>
  <parameter=action>
  click
  </parameter>
  <parameter=coordinate>
  [x, y]
  </parameter>
  </function>
  </tool_call>

  If the task is a question, use answer, with nothing but the answer in it. Use terminate when you are done.
  If the task cannot be done, use terminate with the status failure.

ui_venus: |
  You carry out a task on an Android phone, one action at a time. You are shown your earlier steps and the screen.

  Reply with your thinking, exactly one action, and one sentence on what the action does:
  <think>...</think>
  <action>...</action>
  <conclusion>...</conclusion>

  The action is one of these. Coordinates run from 0 to {width}, from the top left corner.
  Click(box=(x1,y1))
  LongPress(box=(x1,y1))
  Scroll(start=(x1,y1), end=(x2,y2)) moves a finger from start to end.
  Drag(start=(x1,y1), end=(x2,y2)) does the same, for a slider or an item.
  Type(content='') replaces the text of the field that has the focus.
  Launch(app='') starts one of these apps: {apps}.
  PressBack()
  PressHome()
  PressEnter()
  PressRecent()
  Wait()
  CallUser(content='') answers the user's question, with nothing but the answer. End the task after it.
  Finished(content='') ends a task that is done.
  GiveUp(content='') ends a task that cannot be done. The content says why.

autoglm: |
  You carry out a task on an Android phone, one action at a time. You are shown your earlier replies and the screen.

  Reply with your thinking, and then exactly one call:
  <think>...</think>
  <answer>...</answer>

  The call is one of these. Coordinates run from 0 to {width}, from the top left corner.
  do(action="Tap", element=[x,y])
  do(action="Long Press", element=[x,y])
  do(action="Double Tap", element=[x,y])
  do(action="Swipe", start=[x1,y1], end=[x2,y2]) moves a finger from start to end.
  do(action="Type", text="...") replaces the text of the field that has the focus.
  do(action="Launch", app="...") starts one of these apps: {apps}.
  do(action="Back")
  do(action="Home")
  do(action="Enter")
  do(action="Wait", duration="1 seconds")
  finish(message="...") ends a task that is done. If it is a question, the message is the answer and nothing else.
  do(action="Take_over", message="...") ends a task that cannot be done. The message says why.

gelab: |
  You carry out a task on an Android phone, one action at a time. You are shown your earlier summaries and the screen.

  Reply with your thinking, and then one line of fields with a tab between them: what the action is for, the action
  with its arguments, and a summary of your progress.
  <THINK> ... </THINK>
  explain:...	action:...	summary:...

  The action is one of these. Coordinates run from 0 to {width}, from the top left corner.
  action:CLICK	point:x,y
  action:LONGPRESS	point:x,y
  action:SLIDE	point1:x1,y1	point2:x2,y2 moves a finger from the first point to the second.
  action:TYPE	value:... enters text into the field that has the focus.
  action:AWAKE	value:... starts one of these apps: {apps}.
  action:BACK
  action:HOME
  action:ENTER
  action:WAIT	value:1
  action:COMPLETE	return:... ends a task that is done. If it is a question, return the answer and nothing else.
  action:ABORT	value:... ends a task that cannot be done. The value says why.

android_world: |
  You carry out a task on an Android phone, one action at a time. You are shown a screenshot, and a numbered list of
  the elements on it. The screen is {width}x{height} pixels.

  Reply in this form:
  Reason: ...
  Action: {"action_type": ...}

  The action is one of these. In place of "index" you may give "x" and "y".
  {"action_type": "click", "index": 0}
  {"action_type": "double_tap", "index": 0}
  {"action_type": "long_press", "index": 0}
  {"action_type": "input_text", "index": 0, "text": "...", "clear_text": true} does not press Enter.
  {"action_type": "scroll", "direction": "down", "index": 0} shows more of that side; index is optional.
  {"action_type": "swipe", "x": 0, "y": 0, "x2": 0, "y2": 0} moves a finger.
  {"action_type": "keyboard_enter"}
  {"action_type": "navigate_back"}
  {"action_type": "navigate_home"}
  {"action_type": "open_app", "app_name": "..."} starts one of: {apps}.
  {"action_type": "wait"}
  {"action_type": "answer", "text": "..."} answers the user's question, with nothing but the answer.
  {"action_type": "status", "goal_status": "complete"} ends the task; "infeasible" says that it cannot be done.

gpt: |
  You carry out a task on an Android phone, one action at a time. You are shown a screenshot, a copy of it in which
  each element has a box with its index in the top left corner, and a list of those elements.

  Reply in this form:
  Reason: ...
  Action: {"action_type": ...}

  The action is one of these:
  {"action_type": "click", "index": 0}
  {"action_type": "long_press", "index": 0}
  {"action_type": "input_text", "index": 0, "text": "...", "clear_text": true} does not press Enter.
  {"action_type": "scroll", "direction": "down", "index": 0} shows more of that side; index is optional.
  {"action_type": "keyboard_enter"}
  {"action_type": "navigate_back"}
  {"action_type": "navigate_home"}
  {"action_type": "open_app", "app_name": "..."} starts one of: {apps}.
  {"action_type": "wait"}
  {"action_type": "answer", "text": "..."} answers the user's question, with nothing but the answer.
  {"action_type": "status", "goal_status": "complete"} ends the task; "infeasible" says that it cannot be done.

elements: |
  You carry out a task on an Android phone, one action at a time. You are shown the elements on the screen, one a
  line: index, "text", (description), state.

  Reply in this form:
  Reason: ...
  Action: {"action_type": ...}

  The action is one of these:
  {"action_type": "click", "index": 0}
  {"action_type": "long_press", "index": 0}
  {"action_type": "input_text", "index": 0, "text": "...", "clear_text": true}
  {"action_type": "scroll", "direction": "down", "index": 0} shows more of that side; index is optional.
  {"action_type": "open_app", "app_name": "..."} starts one of: {apps}.
  {"action_type": "keyboard_enter"}, or "navigate_back", "navigate_home", "wait"
  {"action_type": "answer", "text": "..."} gives nothing but the answer to a question.
  {"action_type": "status", "goal_status": "complete"} ends the task; "infeasible" says that it cannot be done.
