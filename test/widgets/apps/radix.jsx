import { Checkbox, RadioGroup, Select, Slider, Switch } from 'radix-ui';
import { COUNTRIES, PLANS } from './shared/app.js';
import { field, show } from './shared/react.jsx';
import './shared/unstyled.css';

show({
  Select: field('country', 'fr', (value, set) => (
    <Select.Root name="country" value={value} onValueChange={set}>
      <Select.Trigger aria-label="Country">
        <Select.Value placeholder="Select a country" />
        <Select.Icon />
      </Select.Trigger>
      <Select.Portal>
        <Select.Content className="popup">
          <Select.Viewport>
            {COUNTRIES.map((item) => (
              <Select.Item key={item.value} value={item.value}>
                <Select.ItemText>{item.label}</Select.ItemText>
                <Select.ItemIndicator>✓</Select.ItemIndicator>
              </Select.Item>
            ))}
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
  )),
  Slider: field('volume', 20, (value, set) => (
    <Slider.Root
      className="slider"
      name="volume"
      step={5}
      value={[value]}
      onValueChange={([next]) => set(next)}
    >
      <Slider.Track className="track">
        <Slider.Range />
      </Slider.Track>
      <Slider.Thumb className="thumb" aria-label="Volume" />
    </Slider.Root>
  )),
  Switch: field('alerts', false, (value, set) => (
    <>
      <label htmlFor="alerts">Alerts</label>
      <Switch.Root
        className="toggle"
        id="alerts"
        name="alerts"
        checked={value}
        onCheckedChange={set}
      >
        <Switch.Thumb />
      </Switch.Root>
    </>
  )),
  Checkbox: field('newsletter', true, (value, set) => (
    <>
      <Checkbox.Root
        className="toggle"
        id="newsletter"
        name="newsletter"
        checked={value}
        onCheckedChange={set}
      >
        <Checkbox.Indicator />
      </Checkbox.Root>
      <label htmlFor="newsletter">Newsletter</label>
    </>
  )),
  RadioGroup: field('plan', 'p1', (value, set) => (
    <RadioGroup.Root name="plan" aria-label="Plan" value={value} onValueChange={set}>
      {PLANS.map((plan) => (
        <div key={plan.value}>
          <RadioGroup.Item className="toggle" id={plan.value} value={plan.value}>
            <RadioGroup.Indicator />
          </RadioGroup.Item>
          <label htmlFor={plan.value}>{plan.label}</label>
        </div>
      ))}
    </RadioGroup.Root>
  )),
});
