<script>
  import { parseDate } from '@internationalized/date';
  import { Combobox, DateField, Label, RadioGroup, Select, Slider, Switch } from 'bits-ui';
  import { ACTION, COUNTRIES, country, matching, PLANS, ROW, save } from './shared/app.js';

  const [name, initial] = {
    Select: ['country', 'fr'],
    Combobox: ['country', 'fr'],
    Slider: ['volume', 20],
    Switch: ['alerts', false],
    RadioGroup: ['plan', 'p1'],
    DateField: ['due', parseDate('2024-01-15')],
  }[ROW];
  let value = $state(initial);
  let query = $state('');

  function onsubmit(event) {
    event.preventDefault();
    save({ [name]: ROW === 'DateField' ? (value?.toString() ?? null) : value });
  }
</script>

<form {...ACTION} {onsubmit}>
  {#if ROW === 'Select'}
    <Select.Root type="single" {name} items={COUNTRIES} bind:value>
      <Select.Trigger aria-label="Country">{country(value)?.label ?? 'None'}</Select.Trigger>
      <Select.Portal>
        <Select.Content class="popup">
          <Select.Viewport>
            {#each COUNTRIES as item (item.value)}
              <Select.Item {...item}>{item.label}</Select.Item>
            {/each}
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
  {:else if ROW === 'Combobox'}
    <Combobox.Root
      type="single"
      {name}
      bind:value
      onOpenChangeComplete={(open) => {
        if (!open) query = '';
      }}
    >
      <Combobox.Input
        aria-label="Country"
        defaultValue="France"
        oninput={(event) => (query = event.currentTarget.value)}
      />
      <Combobox.Trigger aria-label="Show countries">▾</Combobox.Trigger>
      <Combobox.Portal>
        <Combobox.Content class="popup">
          <Combobox.Viewport>
            {#each matching(query) as item (item.value)}
              <Combobox.Item {...item}>{item.label}</Combobox.Item>
            {:else}
              <span>No results found</span>
            {/each}
          </Combobox.Viewport>
        </Combobox.Content>
      </Combobox.Portal>
    </Combobox.Root>
  {:else if ROW === 'Slider'}
    <div data-pling-name={name}>
      <Slider.Root class="slider" type="single" step={5} bind:value>
        <span class="track"><Slider.Range /></span>
        <Slider.Thumb class="thumb" index={0} aria-label="Volume" />
      </Slider.Root>
    </div>
  {:else if ROW === 'Switch'}
    <Switch.Root class="toggle" id="alerts" {name} bind:checked={value}>
      <Switch.Thumb />
    </Switch.Root>
    <Label.Root for="alerts">Alerts</Label.Root>
  {:else if ROW === 'RadioGroup'}
    <RadioGroup.Root {name} aria-label="Plan" bind:value>
      {#each PLANS as plan (plan.value)}
        <div>
          <RadioGroup.Item class="toggle" id={plan.value} value={plan.value} />
          <Label.Root for={plan.value}>{plan.label}</Label.Root>
        </div>
      {/each}
    </RadioGroup.Root>
  {:else if ROW === 'DateField'}
    <DateField.Root bind:value>
      <DateField.Label>Due</DateField.Label>
      <DateField.Input class="segments" {name}>
        {#snippet children({ segments })}
          {#each segments as segment}
            <DateField.Segment part={segment.part}>{segment.value}</DateField.Segment>
          {/each}
        {/snippet}
      </DateField.Input>
    </DateField.Root>
  {/if}
  <p><button type="submit">Save</button></p>
</form>
